"""Loading, saving and examining models."""

from typing import Any

import pandas as pd

from pbnflow.config.attractors import Attractors
from pbnflow.data.download import locate_model
from pbnflow.dynamics.attractors.tables import attractor_table
from pbnflow.files import StrPath
from pbnflow.network.io import load_network, save_network
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern


def load(model: StrPath) -> Network:
    """Read a model file, or one of the `builtin:` and `published:` models."""
    return load_network(locate_model(str(model)))


def attractors(
    network: Network, target: Pattern | None = None, seed: int = 0, **options: Any
) -> pd.DataFrame:
    """One row an attractor, with its probability, basin, and whether it lies in the target."""
    phenotypes = {"target": target} if target else {}
    return attractor_table(network, phenotypes, Attractors.checked(options), seed)


def save(network: Network, path: StrPath) -> None:
    """Write a model in the format that the extension names."""
    save_network(network, path)
