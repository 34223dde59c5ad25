"""Loading, saving and examining models."""

import logging
from typing import TYPE_CHECKING, Any

from pbnflow.files import StrPath
from pbnflow.network.io import load_network, save_network
from pbnflow.network.model import Network
from pbnflow.network.states import FREE, Pattern

if TYPE_CHECKING:
    import pandas as pd

    from pbnflow.config.control import Updates
    from pbnflow.dynamics.attractors.trap_spaces import TrapSpaces


def load(model: StrPath) -> Network:
    """Read a model file, or one of the `builtin:` and `published:` models."""
    from pbnflow.data.download import locate_model

    return load_network(locate_model(str(model)))


def save(network: Network, path: StrPath) -> None:
    """Write a model in the format that the extension names."""
    save_network(network, path)


def _holds(network: Network, hold: Pattern | str | None) -> dict[str, int]:
    pattern = network.parse_pattern(hold, "hold") if isinstance(hold, str) else hold or {}
    return network.pattern(network.row(pattern, "hold"))


def attractors(
    network: Network,
    target: Pattern | str | None = None,
    seed: int = 0,
    *,
    updates: "Updates | None" = None,
    hold: Pattern | str | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """One row per attractor, with its genes, its basin, and whether it lies in the target.

    Updates are synchronous by default, unless the network has rates.
    """
    from pbnflow.config.attractors import Attractors
    from pbnflow.config.control import Control
    from pbnflow.dynamics.attractors.search import find_attractors
    from pbnflow.dynamics.attractors.tables import attractor_table, remarks
    from pbnflow.dynamics.condition import Condition
    from pbnflow.dynamics.schemes import dynamics_of

    Control.checked({"updates": updates})
    dynamics = dynamics_of(network, updates or ("asynchronous" if network.rates else "synchronous"))
    phenotypes = {"target": Condition.of(network, target)} if target else {}
    holds = _holds(network, hold)
    landscape = find_attractors(dynamics, Attractors.checked(options), seed, holds)
    for sentence in [*remarks(dynamics, holds), *landscape.gaps]:
        logging.getLogger(__name__).warning(sentence)
    return attractor_table(dynamics, landscape, phenotypes)


def _search(network: Network, trap_spaces: bool, hold: Pattern | str | None) -> "TrapSpaces":
    from pbnflow.dynamics.attractors.trap_spaces import TrapSpaces

    return TrapSpaces(network.with_constants(_holds(network, hold)), points=not trap_spaces)


def fixed_points(
    network: Network, trap_spaces: bool = False, *, hold: Pattern | str | None = None
) -> "pd.DataFrame":
    """Every state that no rule changes, with a column per node, for all values of the inputs.

    With `trap_spaces`, every minimal trap space; a node that varies in one has no value there.
    """
    import pandas as pd

    rows = _search(network, trap_spaces, hold).rows().view("int8")
    if not trap_spaces:
        return pd.DataFrame(rows, columns=network.nodes)
    columns = (pd.arrays.IntegerArray(column, mask=column == FREE) for column in rows.T)
    return pd.DataFrame(dict(zip(network.nodes, columns, strict=True)), copy=False)


def count_fixed_points(
    network: Network, trap_spaces: bool = False, *, hold: Pattern | str | None = None
) -> int:
    """How many rows `fixed_points` would give."""
    return _search(network, trap_spaces, hold).count()
