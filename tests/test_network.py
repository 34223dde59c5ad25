from itertools import combinations, product

import numpy as np
import pytest

from pbnflow.errors import InputError
from pbnflow.network.expression import Gate, names_in, to_text, truth_table
from pbnflow.network.io import load_network
from pbnflow.network.minimise import from_truth_table
from pbnflow.network.parser import parse_expression
from pbnflow.network.rule import Rule
from pbnflow.network.states import all_states, state_of
from tests import brute_force
from tests.networks import random_network


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a | b & !c", "a | (b & !c)"),
        ("NOT a AND (b or c)", "!a & (b | c)"),
        ("~~a && TRUE || false", "(a & 1) | 0"),
        ("HLA-DRA & !NKX2-1 | NA", "(HLA-DRA & !NKX2-1) | NA"),
        ("(" * 3000 + "a" + ")" * 3000, "a"),
    ],
)
def test_expressions_parse_with_the_usual_precedence(text, expected):
    assert to_text(parse_expression(text)) == expected


@pytest.mark.parametrize(
    "text", ["", "a &", "(a", "a)", "a b", "f(a)", "a ^ b", "__import__('os')"]
)
def test_anything_else_is_a_parse_error(text):
    with pytest.raises(InputError):
        parse_expression(text)


def test_deep_nesting_is_refused_and_overflows_nothing():
    with pytest.raises(InputError, match="levels deep"):
        parse_expression("!(a & " * 2000 + "b" + ")" * 2000)


def test_minimal_forms_are_right_and_no_shorter_cover_exists():
    cubes = [
        frozenset(
            k
            for k, row in enumerate(product((0, 1), repeat=3))
            if all(c in (r, None) for c, r in zip(cube, row, strict=True))
        )
        for cube in product((0, 1, None), repeat=3)
    ]
    for number in range(1, 256):
        table = state_of(number, 8)
        form = from_truth_table(table, "abc")
        assert (truth_table(form, "abc") == table).all()
        terms = len(form.operands) if isinstance(form, Gate) and form.operator == "|" else 1
        rows = set(np.flatnonzero(table))
        inside = [cube for cube in cubes if cube <= rows]
        assert all(set().union(*fewer) != rows for fewer in combinations(inside, terms - 1))


def test_a_table_of_chances_becomes_functions_that_give_it_back():
    chances = np.random.default_rng(0).integers(0, 21, 8) / 20
    assert Rule.from_chances(chances, "abc").chances == pytest.approx(chances)


@pytest.mark.parametrize("seed", range(8))
def test_simulation_follows_the_transition_matrix(seed):
    network = random_network(seed, inputs=seed % 2)
    matrix, everything = brute_force.transition_matrix(network), all_states(len(network))
    assert network.on_probabilities(everything) == pytest.approx(matrix @ everything)
    ends = network.simulate(np.tile(everything[5], (40_000, 1)), 2, seed)[-1]
    seen = np.bincount(ends @ (1 << np.arange(len(network))[::-1]), minlength=len(matrix))
    assert seen / 40_000 == pytest.approx((matrix @ matrix)[5], abs=0.012)


def test_every_shared_boolean_model_steps_as_its_rules_say(shared):
    widest = 0
    for path in sorted((shared / "models").iterdir()):
        if path.suffix != ".cfg":
            network = load_network(path)
            starts = (np.random.default_rng(0).random((12, len(network))) < 0.3).astype(np.uint8)
            for bits, chances in zip(starts, network.on_probabilities(starts), strict=True):
                state = dict(zip(network.nodes, bits, strict=True))
                rules = map(network.rule, network.nodes)
                expected = [
                    sum(p * brute_force.value(f, state) for f, p in r.choices) for r in rules
                ]
                assert chances == pytest.approx(expected)
            widest = max(
                widest, *(len(set(names_in(r.functions[0]))) for r in network.rules.values())
            )
    assert widest == 27


def test_states_of_the_wrong_shape_never_reach_a_kernel():
    for states in (np.zeros((2, 3), int), np.full((2, 4), 2)):
        with pytest.raises(InputError, match="rows of 4"):
            random_network(0).step(states)
