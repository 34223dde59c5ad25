"""Networks and problems that several test files use."""

import numpy as np

from pbnflow import load
from pbnflow.control.problem import ControlProblem
from pbnflow.network.formats import boolnet
from pbnflow.network.minimise import from_truth_table
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule


def parse(*lines):
    return boolnet.read("\n".join(lines))


def random_network(seed, genes=4, inputs=0, functions=3):
    """Constants and self-loops come up by chance."""
    rng = np.random.default_rng(seed)
    nodes = [f"g{k}" for k in range(genes)] + [f"u{k}" for k in range(inputs)]

    def function():
        regulators = rng.choice(nodes, rng.choice(4, p=[0.1, 0.3, 0.3, 0.3]), replace=False)
        rows = 2 ** len(regulators)
        table = rng.permutation(rows) < (rng.integers(1, rows) if rows > 1 else rng.integers(2))
        return from_truth_table(table, regulators.tolist())

    def rule():
        shares = rng.dirichlet(np.ones(rng.integers(1, functions + 1)))
        return Rule.of((function(), share) for share in shares)

    return Network({gene: rule() for gene in nodes[:genes]}, nodes)


def only_on(*numbers):
    return {"*": 0} | {f"X{number}": 1 for number in numbers}


def lac_operon(horizon, **settings):
    network = load("builtin:lac_operon")
    return ControlProblem(
        network, start=only_on(), target={"*": 1, "X7": 0}, horizon=horizon, **settings
    )


def t_cell(horizon):
    start, target = only_on(5, 6, 11, 13, 17, 20), only_on(5, 6, 7, 11, 20, 21, 26, 27)
    return ControlProblem(load("builtin:t_cell"), start=start, target=target, horizon=horizon)


def normal_horizon(mean):
    parameters = {"loc": mean, "scale": 1}
    return {
        "distribution": "norm",
        "parameters": parameters,
        "shortest": mean - 2,
        "longest": mean + 1,
    }


def relay(length):
    """An input passed down a line of genes, where the first one fails half the time."""
    lines = [f"g{k}, g{k - 1}" for k in range(1, length)]
    return parse("g0, u, 0.5", "g0, 0, 0.5", *lines)
