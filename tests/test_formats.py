import shutil
import subprocess

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbnflow.errors import InputError
from pbnflow.network.expression import renamed
from pbnflow.network.formats import boolnet, pbn_json
from pbnflow.network.formats.inputs import with_inputs
from pbnflow.network.io import load_network, save_network
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule
from tests import brute_force
from tests.networks import parse, random_network

ODD_NAMES = [
    "HLA-DRA",
    "NKX2-1",
    "NA",
    "HLA_DRA",
    "na",
    "7SK",
    "true",
    "a b,c",
    "<b>&",
    "=1+1",
    "pi",
    "β",
    "#x",
]


def oddly_named(seed, functions):
    network = random_network(seed, genes=4, inputs=seed % 3, functions=functions)
    rng = np.random.default_rng(seed)
    names = dict(zip(network.nodes, rng.permutation(ODD_NAMES).tolist(), strict=False))
    rules = {
        names[gene]: Rule(tuple(renamed(f, names) for f in rule.functions), rule.probabilities)
        for gene, rule in network.rules.items()
    }
    return Network(rules, rng.permutation(list(names.values())).tolist())


@pytest.mark.parametrize(("extension", "functions"), [("bn", 3), ("bnet", 1), ("sbml", 1)])
def test_what_is_written_reads_back_as_the_same_network(tmp_path, extension, functions):
    for seed in range(40):
        network = oddly_named(seed, functions)
        save_network(network, tmp_path / f"model.{extension}")
        # SBML cannot tell a gene that copies itself from an input.
        expected = with_inputs(network) if extension == "sbml" else network
        assert load_network(tmp_path / f"model.{extension}") == expected


def test_graphml_reads_back_with_every_node_edge_and_rule(tmp_path):
    network = oddly_named(4, 3)
    save_network(network, tmp_path / "model.graphml")
    graph = nx.read_graphml(tmp_path / "model.graphml")
    assert tuple(graph) == network.nodes
    assert set(graph.edges) == {
        (r, g) for g, rule in network.rules.items() for r in rule.regulators
    }
    assert [node for node, data in graph.nodes(data=True) if data["input"]] == list(network.inputs)


def test_comments_survive():
    network = parse("# from a paper", "targets, factors", "a, !a # a clock")
    assert boolnet.read(boolnet.write(network)).notes == ("from a paper", "a clock")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffTargets;Factors;Probabilities\r\na;b;0,25\r\na;!u;0,75\r\n;;\r\nb;TRUE;1\r\n",
        "My model\n\ntargets\tfactors\tprobabilities\na\tb\t0.25\na\t!u\t0.75\nb\t1\n",
        '"a","b","0.25"\r"a","not u","0.75"\r  b ,  true  ',
    ],
)
def test_models_as_people_save_them(tmp_path, text):
    (tmp_path / "model.bn").write_bytes(text.encode())
    assert load_network(tmp_path / "model.bn") == parse("a, b, 0.25", "a, !u, 0.75", "b, 1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a, b\n\nb, a &", "line 3: the rule ends"),
        ("a, b\nb, a\na, !b", "lines 1 and 3: a is defined more than once"),
        ("a, b, 0.5\na, !b, 0.4", "lines 1 and 2: a: the probabilities sum to 0.9"),
        ("a, b, nan", "between 0 and 1"),
        ("a, b, half", "not a number"),
        ("targets, factors\n", "no rules"),
    ],
)
def test_errors_give_file_line_and_cause(tmp_path, text, message):
    (tmp_path / "model.bn").write_text(text)
    with pytest.raises(InputError, match=f"model.bn: .*{message}"):
        load_network(tmp_path / "model.bn")


@pytest.mark.parametrize("extension", ["bnet", "sbml"])
def test_probabilities_are_never_dropped(tmp_path, extension):
    with pytest.raises(InputError, match="would lose those of a"):
        save_network(parse("a, a, 0.5", "a, !a, 0.5"), tmp_path / f"model.{extension}")
    assert not list(tmp_path.iterdir())


JSON = '{"nodes": {"a": {"functions": [{"function": "~a & b", "probability": 1}]}}}'


@given(st.sampled_from([boolnet, pbn_json]), st.data())
def test_mangled_text_gives_a_network_or_a_parse_error(reader, data):
    network = oddly_named(1, 1)
    text = JSON if reader is pbn_json else reader.write(network)
    for _ in range(data.draw(st.integers(1, 4))):
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 12))
        text = (
            text[:at] + data.draw(st.text(',;"()!&|#<>/\n 019ae.-', max_size=4)) + text[at + cut :]
        )
    try:
        read = reader.read(text)
    except InputError as error:
        assert str(error)
    else:
        assert all(set(rule.regulators) <= set(read.nodes) for rule in read.rules.values())


def test_one_model_from_two_sources_has_the_same_dynamics(shared):
    ours = load_network(shared / "models/lac_operon_cellcollective.sbml")
    theirs = load_network(shared / "models/bbm063_lac_operon.bnet")
    order = [theirs.index[f"v_{node}"] for node in ours.nodes]
    states = np.random.default_rng(0).integers(2, size=(500, len(theirs)), dtype=np.uint8)
    assert (ours.step(states[:, order]) == theirs.step(states)[:, order]).all()


BOOLNET = """
model <- suppressWarnings(BoolNet::loadNetwork(commandArgs(TRUE)))
cat(model$genes, "\\n")
chain <- BoolNet::markovSimulation(model, 1)
write.table(BoolNet::getTransitionProbabilities(chain), col.names = FALSE)
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("seed", [1, 3, 5])
def test_boolnet_loads_what_we_write_and_gives_the_same_transitions(tmp_path, seed):
    network = oddly_named(seed, 3)
    save_network(network, tmp_path / "model.bn")
    (tmp_path / "check.R").write_text(BOOLNET)
    result = subprocess.run(
        ["Rscript", tmp_path / "check.R", tmp_path / "model.bn"], capture_output=True, text=True
    )
    if "no package called" in result.stderr:
        pytest.skip("BoolNet is not installed")
    assert result.returncode == 0, result.stderr
    header, *rows = result.stdout.splitlines()
    declared = [
        line.split()[2]
        for line in (tmp_path / "model.bn").read_text().splitlines()
        if line.startswith("#@")
    ]
    # BoolNet knows nothing of an input that no rule reads; any fixed value of it will do.
    places = [2 ** (len(declared) - 1 - declared.index(name)) for name in header.split()]
    matrix = brute_force.transition_matrix(network)
    assert rows
    for row in rows:
        _, *bits, probability = row.split()
        ends = np.array(bits, int).reshape(2, -1) @ places
        assert matrix[tuple(ends)] == pytest.approx(float(probability))
