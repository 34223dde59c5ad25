from dataclasses import replace

import numpy as np
import pytest

import pbnflow
from pbnflow.errors import InputError
from tests import dense
from tests.networks import random_network

BND = """
// A switch whose rate depends on the state.
Node A { rate_up = B ? $fast : (U AND NOT B ? 0.5 : 0); rate_down = U ? 0 : $fast / 4; }
node B { description = "x; y"; logic = !A XOR U; rate_up = @logic ? 3 : 0; }
node U { rate_up = 0; rate_down = 0; }
"""
CFG = "$fast = 2 * 1.5; A.istate = TRUE; [U].istate = 1 [0], 3 [1]; /* unused */ max_time = 1;"


@pytest.fixture
def load(tmp_path):
    def written(bnd, cfg):
        (tmp_path / "m.bnd").write_text(bnd)
        (tmp_path / "m.cfg").write_text(cfg)
        return pbnflow.load(tmp_path / "m.bnd")

    return written


def test_rates_and_starts_are_those_of_the_files(load):
    network = load(BND, CFG)
    assert (network.inputs, network.start_chances) == (("U",), {"A": 1, "U": 0.75})
    generator = dense.generator(network)
    for state in range(8):
        a, b, u = state >> 2, state >> 1 & 1, state & 1
        assert generator[state, state ^ 4] == pytest.approx(
            0.75 * (not u) if a else 3 if b else 0.5 * u
        )
        assert generator[state, state ^ 2] == pytest.approx(int(a != u) if b else 3 * (a == u))


@pytest.mark.parametrize("seed", range(12))
def test_what_is_written_reads_back_with_the_same_rates(tmp_path, seed):
    network = dense.with_rates(random_network(seed, inputs=seed % 2), seed, 2)
    network = replace(network, start_chances={"g0": 0.2, "g1": 1})
    pbnflow.save(network, tmp_path / "m.bnd")
    read = pbnflow.load(tmp_path / "m.bnd")
    assert dense.generator(read) == pytest.approx(dense.generator(network))
    assert read.start_chances == pytest.approx(dict(network.start_chances))
    pbnflow.save(read, tmp_path / "m.bn")
    assert pbnflow.load(tmp_path / "m.bn") == read


@pytest.mark.parametrize("seed", range(3))
def test_maboss_runs_what_we_write_as_we_do(tmp_path, seed):
    cmaboss = pytest.importorskip("cmaboss")
    network = dense.with_rates(random_network(seed, inputs=1), seed, 0.3)
    network = replace(network, start_chances={"g0": 0.2, "u0": 0.9})
    pbnflow.save(network, tmp_path / "m.bnd")
    result = cmaboss.MaBoSSSim(str(tmp_path / "m.bnd"), str(tmp_path / "m.cfg")).run()
    chances, _, nodes = result.get_last_nodes_probtraj()[:3]
    start = dense.product([network.start_chances.get(node, 0.5) for node in network.nodes])
    law = start @ np.linalg.matrix_power(dense.step(network, "asynchronous"), 50)
    for node, chance in zip(nodes, chances[0], strict=True):
        on = law.reshape(2 ** network.index[node], 2, -1)[:, 1].sum()
        assert chance == pytest.approx(on, abs=0.025)
    assert len(nodes) == len(network)


@pytest.mark.parametrize(
    ("bnd", "cfg", "message"),
    [
        (BND, "", r"m.bnd: line 3: A: \$fast has no value"),
        (BND.replace("!A", "!a"), CFG, "line 4: B: a is not a node. Did you mean 'A'"),
        (BND.replace("0.5", "exp(2)"), CFG, r"the function exp\(\) cannot be represented"),
        (BND.replace("0.5", "-1"), CFG, "rate_up can be negative"),
        (BND, CFG + "\n[A, B].istate = 1 [0, 0], 1 [1, 1];", "m.cfg: line 2: the starts of A, B"),
        (BND, CFG + "discrete_time = 1;", "discrete_time cannot be represented"),
        (BND, CFG + "C.istate = 1;", "a start for C, which the model lacks"),
    ],
)
def test_what_cannot_be_represented_is_named(load, bnd, cfg, message):
    with pytest.raises(InputError, match=message):
        load(bnd, cfg)
