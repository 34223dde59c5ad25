from dataclasses import replace

import pandas as pd
import pytest

from pbnflow.dynamics.influence import COIN, influence_table, summary_table
from pbnflow.network.wiring import edges, strong_edges
from tests.networks import parse


def test_edges_carry_sign_and_influence():
    found = {(e.regulator, e.gene): e[2:] for e in edges(parse("a, b & !c", "b, a & !c | !a & c"))}
    assert found["b", "a"] == ("activates", 0.5, 0.5)
    assert found["c", "a"] == ("inhibits", 0.5, 0.5)
    assert found["a", "b"] == ("mixed", 1.0, 1.0)


@pytest.mark.parametrize("width", [18, 60])
def test_a_wide_or_has_the_signs_that_it_is_written_with(width):
    network = parse(f"a, !x0 | {' | '.join(f'x{k}' for k in range(1, width))}")
    assert [edge.sign for edge in edges(network)] == ["inhibits"] + ["activates"] * (width - 1)


@pytest.mark.parametrize("name", ["responder", "non_responder"])
def test_published_influences_match_the_reference(shared, published, name):
    expected = pd.read_csv(shared / "reference/influence.tsv", sep="\t").query("model == @name")
    columns = ["outgoing", "incoming"]
    found = influence_table(published[name])[columns].to_numpy()
    assert found == pytest.approx(expected[columns].to_numpy(), abs=1e-7)


def test_a_rule_is_summed_up_by_its_likelier_value_and_its_toss_ups():
    table = summary_table(parse("a, b & c | b & !c, 0.9", "a, !b, 0.1", "b, a, 0.5", "b, 0, 0.5"))
    assert table.to_numpy().tolist() == [["a", "b", 0.9, ""], ["b", "0", 0.75, "a"]]


def test_a_fair_coin_is_no_rule_and_has_no_edge():
    network = parse("a, b, 0.1", "a, b, 0.2", "a, b, 0.2", "a, !b, 0.5")
    assert summary_table(network).rule.tolist() == [COIN]
    assert edges(network) == [("b", "a", "none", pytest.approx(1), 0)]
    assert not strong_edges(network)
    assert edges(replace(network, inferred=True))[0].influence == 0
