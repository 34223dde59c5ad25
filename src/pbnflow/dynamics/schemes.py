"""The update schemes by name, and the one that suits a network."""

from pbnflow.config.control import Updates
from pbnflow.dynamics.asynchronous import Asynchronous
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.synchronous import Synchronous
from pbnflow.errors import InputError
from pbnflow.network.model import Network


def usual_updates(network: Network) -> Updates:
    """Logical models, and networks with rates, are meant to be run asynchronously."""
    return "asynchronous" if network.rates or network.deterministic else "synchronous"


def other_updates(updates: Updates) -> Updates:
    return "asynchronous" if updates == "synchronous" else "synchronous"


def dynamics_of(network: Network, updates: Updates, noise: float = 0.0) -> Dynamics:
    if updates == "asynchronous":
        return Asynchronous(network, noise)
    if noise > 1:
        raise InputError(f"noise: under synchronous updates it is a chance, so not {noise:g}.")
    return Synchronous(network, noise)
