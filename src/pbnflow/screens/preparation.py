"""Setting a model up to run: its start, its mutations and its update scheme."""

from dataclasses import replace

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.config.control import Control
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.schemes import dynamics_of, usual_updates
from pbnflow.errors import InputError
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern


def start_of(network: Network) -> Floats:
    """Each node's chance of being on at time 0."""
    return np.array([network.start_chances.get(node, 0.5) for node in network.nodes], float)


def with_holds(network: Network, holds: Pattern) -> Network:
    """Held nodes become inputs that start at their values, so a drug can still overrule them."""
    rules = {gene: rule for gene, rule in network.rules.items() if gene not in holds}
    return replace(network, rules=rules, start_chances={**network.start_chances, **holds})


def _started(network: Network, settings: Control) -> Network:
    given = settings.start or {}
    values = given.items() if isinstance(given, dict) else ()
    start = {name: value for name, value in values if isinstance(value, int)}
    if start != given:
        raise InputError("start: simulations and screens start from one pattern, such as *=0.")
    others = dict.fromkeys(network.nodes, start["*"]) if "*" in start else {}
    named = {network.resolve(name, "start"): start[name] for name in start if name != "*"}
    return replace(network, start_chances={**network.start_chances, **others, **named})


def prepared(network: Network, settings: Control) -> Dynamics:
    """The scheme is chosen for the model as its authors wrote it, whatever is then held."""
    updates = settings.updates or usual_updates(network)
    holds = network.pattern(network.row(settings.hold, "hold"))
    return dynamics_of(with_holds(_started(network, settings), holds), updates, settings.noise)


def check_time(dynamics: Dynamics, time: float) -> None:
    if dynamics.updates == "synchronous" and time % 1:
        raise InputError(f"time: synchronous updates take whole steps, so not {time:g}.")
