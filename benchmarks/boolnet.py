"""BoolNet's best-fit reconstruction, as a network."""

import tempfile

import numpy as np
import pandas as pd

from benchmarks.rscript import rscript
from pbnflow.network.expression import Expression
from pbnflow.network.minimise import from_truth_table
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule

_MOST_REGULATORS = 4  # as in pbnflow


def best_fit(before: pd.DataFrame, after: pd.DataFrame) -> Network:
    """From bits by subject and gene. Equally good functions share the probability, and a row of
    a truth table that was never seen is a coin."""
    genes = list(before.columns)
    states = [bits.astype(str).agg("".join, axis=1).tolist() for bits in (before, after)]
    with tempfile.NamedTemporaryFile("w") as file:
        print("before\tafter", *map("\t".join, zip(*states, strict=True)), sep="\n", file=file)
        file.flush()
        lines = rscript("best_fit", file.name, _MOST_REGULATORS)
    found: dict[str, list[Expression]] = {gene: [] for gene in genes}
    for gene, inputs, values in (line.split("\t") for line in lines):
        names = [genes[int(k)] for k in inputs.split() if k != "-1"]
        table = np.array(values.split(), int)
        found[genes[int(gene)]] += [from_truth_table(on, names) for on in (table > 0, table != 0)]
    rules = {gene: Rule.of((one, 1 / len(own)) for one in own) for gene, own in found.items()}
    return Network(rules, tuple(genes))
