"""Attractors as tables, described by their genes and labelled with phenotypes."""

from collections.abc import Mapping
from itertools import compress
from typing import Literal

import numpy as np
import pandas as pd

from pbnflow.dynamics.attractors.chain import analyse_chain
from pbnflow.dynamics.attractors.ensemble import MAX_NODES
from pbnflow.dynamics.attractors.landscape import Attractor, Landscape
from pbnflow.dynamics.attractors.search import draws_once, left_alone
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.condition import Condition
from pbnflow.errors import listing
from pbnflow.network.expression import given
from pbnflow.network.leaning import TOSS_UP
from pbnflow.network.minimise import simplified
from pbnflow.network.model import Network
from pbnflow.network.states import FREE, Pattern, bits_of, describe, number_of

Phenotypes = Mapping[str, Condition]
_MOST_NUMBERED = {"fixed point": 1, "cycle": 4096, "set of states": 16}
_MOST_TRAPS = 50


def extent(attractor: Attractor, condition: Condition) -> Literal["all", "some", "none"]:
    """How many of an attractor's states, or of a trap space's, meet a condition."""
    if len(attractor.states):
        met = condition.met_by(attractor.states)
        return "all" if met.all() else "some" if met.any() else "none"
    left = simplified(given(condition.expression, condition.network.pattern(attractor.space)))
    return "all" if left is True else "none" if left is False else "some"


def phenotype(attractor: Attractor, phenotypes: Phenotypes) -> str:
    """The first phenotype that all its states show, else the first that some show."""
    extents = {name: extent(attractor, condition) for name, condition in phenotypes.items()}
    names = [name for name, met in extents.items() if met == "all"]
    names += [f"partly {name}" for name, met in extents.items() if met == "some"]
    return names[0] if names else "other"


def _numbered(attractor: Attractor) -> str:
    if len(attractor.states) <= _MOST_NUMBERED.get(attractor.kind, -1):
        return " ".join(str(number_of(state)) for state in attractor.states)
    return "".join("01*"[value] for value in attractor.space)


def _row(network: Network, attractor: Attractor, phenotypes: Phenotypes) -> dict[str, object]:
    return {
        "states": _numbered(attractor),
        "probability": None if network.inferred else attractor.probability,
        "basin": attractor.basin,
        "phenotype": phenotype(attractor, phenotypes),
        "length": len(attractor.states) or None,
        "steady": describe(network.pattern(attractor.space)),
        "varying": ", ".join(compress(network.nodes, attractor.space == FREE)),
        "kind": attractor.kind,
    }


def attractor_table(
    dynamics: Dynamics, landscape: Landscape, phenotypes: Phenotypes
) -> pd.DataFrame:
    """One row per attractor, and a row `other` for the basins left over."""
    rows = [_row(dynamics.network, attractor, phenotypes) for attractor in landscape.attractors]
    rest = 1 - sum(attractor.basin for attractor in landscape.attractors)
    if rest > 1e-9:
        rows.append({"states": "other", "basin": rest, "phenotype": "unlisted"})
    table = pd.DataFrame(rows).astype({"probability": float})
    return table.assign(
        updates=dynamics.updates, method=landscape.method, complete=landscape.complete
    )


def remarks(dynamics: Dynamics, holds: Pattern) -> list[str]:
    """Sentences that say which network's attractors these are, where that is not plain."""
    network, sentences = dynamics.network, []
    if network.inferred:
        sentences.append(
            "Attractors are those of the fitted network without its noise: each gene takes its "
            f"likelier value, or either if its chance lies within {TOSS_UP:g} of one half."
        )
    if values := [f"{n}={bit}" for n, bit in network.certain_inputs.items() if n not in holds]:
        sentences.append(f"Inputs keep the values that the model gives them: {listing(values)}.")
    return sentences


def trap_table(dynamics: Dynamics, phenotypes: Phenotypes, holds: Pattern) -> pd.DataFrame:
    """With functions drawn afresh at each step, the sets of states that are never left.

    Empty where those are the network's attractors anyway, and where it is too large to enumerate.
    """
    columns = ["first_state", "length", "phenotype", "steady", "of"]
    network = left_alone(dynamics, holds).network
    if not draws_once(dynamics) or len(network) > MAX_NODES:
        return pd.DataFrame(columns=columns)
    trap = analyse_chain(network).trap
    firsts, rows = np.unique(trap[trap >= 0]), []
    for first in firsts[:_MOST_TRAPS]:
        states = bits_of(np.flatnonzero(trap == first), len(network))
        row = _row(network, Attractor.of_states("set of states", states, 0), phenotypes)
        rows.append(row | {"first_state": first, "of": len(firsts)})
    return pd.DataFrame(rows, columns=columns)
