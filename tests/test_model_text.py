"""Slips, inputs and BoolNet's functions in rule files; AEON's and BooleanNet's text."""

import unicodedata
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import pbnflow
from pbnflow.errors import InputError
from pbnflow.network.formats import aeon, booleannet, pbn_json
from pbnflow.network.rule import Rule
from pbnflow.network.states import all_states
from tests.networks import parse


def table(network, gene):
    return "".join(str(int(chance)) for chance in network.rules[gene].chances)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["Myc, A", "A, !MYC"], "MYC has no rule, and differs from Myc only in letter case"),
        (["NFkB, A", "A, NF_kB"], "NF_kB has no rule, and differs from NFkB"),
        (["A, B+C", "B, A", "C, A"], r"B\+C has no rule, and looks like several names"),
        (["A, B-C", "B, A", "C, A"], "B-C has no rule, and looks like several names"),
        (["A, B[-2]", "B, A"], "line 1: B uses a time delay"),
        (["A, timegt(3)"], "uses a time delay or the clock"),
        (["A, sumgt(A, B)"], "must end with a whole number"),
    ],
)
def test_slips_and_delays_are_refused_by_name(lines, message):
    with pytest.raises(InputError, match=message):
        parse(*lines)


def test_an_input_that_looks_like_a_slip_can_be_declared():
    assert parse("Myc, !MYC", "MYC, MYC").inputs == ("MYC",)
    assert parse("HLA-DRA, Ca2+").inputs == ("Ca2+",)


@pytest.mark.parametrize("header", ["gene, rule", "Node;Update function", "target\tformula"])
def test_a_header_in_other_words_is_no_rule(header):
    assert parse(header, "A, B", "B, A").nodes == ("A", "B")


def test_a_rule_that_looks_like_a_header_is_never_dropped_unsaid(caplog):
    assert "Output" in parse("targets, factors", "Output, Input", "B, !B").rules
    assert "Output" in parse("Output, Input", "B, Output").rules
    assert not caplog.text
    parse("Output, Input", "B, !B")
    assert "`Output, Input` is read as a heading" in caplog.text


def test_a_node_that_copies_itself_is_an_input():
    network = parse("A, A & Drug", "Drug, Drug")
    assert network == parse("A, A & Drug")
    assert network.inputs == ("Drug",)


def test_accents_may_be_saved_as_separate_marks(tmp_path):
    (tmp_path / "m.bnet").write_text(unicodedata.normalize("NFD", "Protéine, !Protéine"))
    assert pbnflow.load(tmp_path / "m.bnet").nodes == ("Protéine",)


@pytest.mark.parametrize(
    ("call", "counts"),
    [
        ("all({})", {5}),
        ("any({})", {1, 2, 3, 4, 5}),
        ("maj({})", {3, 4, 5}),
        ("sumgt({}, 1)", {2, 3, 4, 5}),
        ("sumlt({}, 2)", {0, 1}),
        ("sumis({}, 2)", {2}),
        ("!sumgt({}, 0)", {0}),
    ],
)
def test_boolnets_functions_count_their_operands(call, counts):
    network = parse(f"x, {call.format('a, b, c, d, e')}, 1")
    expected = np.isin(all_states(5).sum(axis=1), list(counts))
    assert (network.rules["x"].chances == expected).all()


def test_a_tie_is_no_majority():
    assert table(parse("x, maj(a, b)"), "x") == "0001"


def test_a_rule_of_several_hundred_thousand_characters():
    names = [f"regulator_{k:02}" for k in range(13)]
    text = " | ".join(f"({' & '.join(term)})" for term in combinations(names, 7))
    assert len(text) > 131_072
    assert (parse(f"x, {text}").rules["x"].chances == (all_states(13).sum(axis=1) > 6)).all()


def test_a_ring_of_1050_nodes_has_its_two_fixed_points():
    ring = parse(*(f"g{k}, g{(k - 1) % 1050}" for k in range(1050)))
    found = pbnflow.attractors(ring, "*=1", networks=4).query("kind == 'fixed point'")
    assert dict(zip(found.states, found.phenotype, strict=True)) == {
        "0": "other",
        str(2**1050 - 1): "target",
    }


def test_json_that_defines_a_node_twice_is_refused():
    with pytest.raises(InputError, match="A is defined twice"):
        pbn_json.read('{"nodes": {"A": {"functions": []}, "A": {"functions": []}}}')


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("a ^ b", "0110"), ("a => b", "1101"), ("a <=> b", "1001"), ("a ? !b : true", "1110")],
)
def test_aeons_operators(formula, expected):
    network = aeon.read(f"#position:x:1,2\na -? x\nb -? x\n$x: {formula}")
    assert (table(network, "x"), network.inputs) == (expected, ("a", "b"))


def test_aeon_and_bnet_give_one_model(shared):
    first, second = (
        pbnflow.load(shared / f"models/bbm070_mapk_cancer_cell_fate.{extension}")
        for extension in ("aeon", "bnet")
    )
    assert first.inputs == second.inputs
    assert {g: table(first, g) for g in first.rules} == {g: table(second, g) for g in second.rules}


def test_booleannets_starts_and_rules():
    network = booleannet.read("A = B = True\nU = Random\n1: A* = B and not U\n1: B *= Random")
    assert (table(network, "A"), network.inputs) == ("0010", ("U",))
    assert network.rules["B"].chances.tolist() == [0.5]
    assert network.start_chances == {"A": 1, "B": 1}


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (aeon, "a -> b\nb -| a\n$a: !b", "the update function of b is left open"),
        (aeon, "a -> b\n$b: f(a)", r"line 2: b: the function f\(\) cannot be represented"),
        (booleannet, "1: A* = B\n2: B* = A", "line 2: ranks"),
        (booleannet, "A = (1.0, 1.0, 0.5)\nA* = not A", "line 1: expected"),
    ],
)
def test_what_cannot_be_represented_is_named(reader, text, message):
    with pytest.raises(InputError, match=message):
        reader.read(text)


def test_models_written_by_version_0_1_open_whole():
    folder = Path(__file__).parent / "fixtures/version_1"
    network = pbnflow.load(folder / "odd_names.bn")
    assert network.nodes == ("myc", "B+C", "Myc", "kept", "all", "a b,c", "B", "C")
    assert network.inputs == ("myc", "B+C", "a b,c", "B", "C")
    assert network.rules["kept"] == Rule(("kept",))
    assert network.rules["all"] == Rule(("a b,c", False), (1 / 3, 2 / 3))
    assert table(network, "Myc") == "0001"
    assert network.notes == ("Names that BoolNet cannot hold, and inputs that look like slips.",)
    assert pbnflow.load(folder / "model.bn").nodes == ("HLA-DRA", "NA", "u")
