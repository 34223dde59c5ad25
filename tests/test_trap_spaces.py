from itertools import product

import numpy as np
import pandas as pd
import pytest

import pbnflow
from pbnflow.dynamics.attractors import logic_program, trap_spaces
from pbnflow.dynamics.attractors.trap_spaces import TrapSpaces
from pbnflow.errors import TooLargeError
from pbnflow.network.expression import Gate
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule
from pbnflow.network.states import FREE, all_states, matches
from tests import brute_force
from tests.networks import parse, random_network


def tangled_network(seed):
    """Its rules name a node many times, plain and negated."""
    rng, nodes = np.random.default_rng(seed), list("abcde")

    def function(depth):
        if not depth:
            return str(rng.choice(nodes))
        gate = Gate(rng.choice(["&", "|"]), (function(depth - 1), function(depth - 1)))
        return Gate("!", (gate,)) if rng.random() < 0.4 else gate

    return Network({gene: Rule((function(3),)) for gene in nodes[:4]}, nodes)


def minimal_trap_spaces(network):
    steps, states = brute_force.transition_matrix(network) > 0, all_states(len(network))
    traps = {}
    for space in product((0, 1, FREE), repeat=len(network)):
        inside = matches(states, np.array(space))
        if not steps[inside][:, ~inside].any():
            traps[space] = set(np.flatnonzero(inside))
    return [list(s) for s in traps if not any(other < traps[s] for other in traps.values())]


@pytest.mark.parametrize("seed", range(40))
def test_the_solver_agrees_with_trying_every_subspace(seed, monkeypatch):
    network = tangled_network(seed) if seed % 2 else random_network(seed, 3, 2, 1 + seed % 3)
    if seed % 4 < 2:  # the ways of wide rules and of many inputs
        monkeypatch.setattr(logic_program, "_WIDEST_TABLE", 2)
        monkeypatch.setattr(trap_spaces, "_INPUTS_AT_ONCE", 0)
    expected = minimal_trap_spaces(network)
    assert TrapSpaces(network).rows().tolist() == expected
    assert TrapSpaces(network).count() == len(expected)
    assert TrapSpaces(network, points=True).rows().tolist() == [
        s for s in expected if FREE not in s
    ]
    avoiding = TrapSpaces(network).some(99, never=network.nodes[0])
    assert avoiding.tolist() == [space for space in expected if space[0] == 0]


def test_published_models_have_the_reference_counts(shared):
    for row in pd.read_csv(shared / "reference/fixed_points.tsv", sep="\t").itertuples():
        network = pbnflow.load(shared / "models" / row.model)
        assert pbnflow.count_fixed_points(network) == row.fixed_points
        if pd.notna(row.minimal_trap_spaces):
            assert len(pbnflow.fixed_points(network, trap_spaces=True)) == row.minimal_trap_spaces
            points = pbnflow.fixed_points(network).to_numpy()
            assert len(points) == row.fixed_points
            assert (network.step(points) == points).all()


def test_tables_name_the_nodes_and_leave_varying_ones_empty():
    network = parse("a, u & !a", "b, !u")
    assert pbnflow.fixed_points(network).to_dict("records") == [{"a": 0, "b": 1, "u": 0}]
    spaces = pbnflow.fixed_points(network, trap_spaces=True, hold={"u": 1})
    assert spaces.to_dict("records") == [{"a": None, "b": 0, "u": 1}]
    assert pbnflow.fixed_points(network, hold="u=1").empty


def test_too_many_are_refused(monkeypatch):
    network = parse(f"a, {' | '.join(f'u{k}' for k in range(40))}")
    with pytest.raises(TooLargeError, match="Hold some of its 40 inputs"):
        pbnflow.count_fixed_points(network, trap_spaces=True)
    monkeypatch.setattr(trap_spaces, "MOST_LISTED", 100)
    with pytest.raises(TooLargeError, match="more than 100 fixed points"):
        pbnflow.fixed_points(network)
