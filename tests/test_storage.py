import json
from pathlib import Path

import numpy as np
import pytest

from pbnflow.config.control import QLearning
from pbnflow.control.evaluation import evaluate
from pbnflow.control.problem import ControlProblem
from pbnflow.control.qlearning.learner import Learner, learn
from pbnflow.control.storage import load_policy, load_q_table, save_policy, save_q_table
from pbnflow.errors import InputError
from pbnflow.jobs.saved import load_problem, save_problem
from pbnflow.network.io import load_network, save_network
from tests.networks import lac_operon, parse

# Written by format version 1. Never write them again: they stand for what users have stored.
VERSION_1 = Path(__file__).parent / "fixtures" / "version_1"


@pytest.mark.parametrize("name", ["optimal", "q_learning", "ppo"])
def test_stored_policies_open_and_save_again_unchanged(tmp_path, name):
    policy = load_policy(VERSION_1 / f"{name}.npz")
    save_policy(policy, tmp_path / "again.npz")
    for opened in (policy, load_policy(tmp_path / "again.npz")):
        assert evaluate(lac_operon(8), opened).success == pytest.approx(0.714)


def test_a_stored_q_table_opens_and_a_later_run_starts_from_it():
    table = load_q_table(VERSION_1 / "q_table.npz")
    resumed = Learner(lac_operon(8), earlier=table)
    assert evaluate(lac_operon(8), resumed.table.policy()).success == pytest.approx(0.714)
    with pytest.raises(InputError, match="another horizon"):
        Learner(lac_operon(9), earlier=table)


def test_a_stored_model_opens():
    assert load_network(VERSION_1 / "model.bn") == parse(
        "HLA-DRA, !u, 0.25", "HLA-DRA, NA, 0.75", "NA, 1"
    )


def test_a_q_table_comes_back_whole(tmp_path):
    table = learn(lac_operon(8), QLearning(episodes=2000)).table
    save_q_table(table, tmp_path / "q.npz")
    for name, value in vars(load_q_table(tmp_path / "q.npz")).items():
        assert np.array_equal(value, getattr(table, name))


def test_any_damaged_byte_is_named_or_harmless(tmp_path):
    whole, path = (VERSION_1 / "optimal.npz").read_bytes(), tmp_path / "policy.npz"
    table, refused = load_policy(VERSION_1 / "optimal.npz").table, 0
    for place in range(0, len(whole), 7):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x5A]) + whole[place + 1 :])
        try:
            assert (load_policy(path).table == table).all()
        except InputError:
            refused += 1
    assert refused > len(whole) / 14


def test_a_stored_policy_for_inputs_that_were_off_says_how_to_use_it():
    problem = lac_operon(8)
    unset = problem.changed(start=dict.fromkeys(problem.network.rules, 0))
    with pytest.raises(InputError, match="start them so: U1"):
        evaluate(unset, load_policy(VERSION_1 / "optimal.npz"))


def test_a_posed_problem_comes_back_whole(tmp_path):
    network = parse("a, a | u", "b, a & !m", "m, !a")
    problem = ControlProblem(network, target="b | m", avoid="a & m", hold={"m": 0}, noise=0.1)
    save_network(network, tmp_path / "model.bn")
    for posed in (problem, problem.changed(start="attractors", updates="asynchronous")):
        save_problem(tmp_path / "problem.json", posed)
        again = load_problem(tmp_path / "model.bn", tmp_path / "problem.json")
        assert (again.question, again.start_names) == (posed.question, posed.start_names)
        assert (again.starts == posed.starts).all()


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(tmp_path):
    np.savez(tmp_path / "policy.npz", header=np.array([Trap(tmp_path / "sprung")]))
    with pytest.raises(InputError, match="not a policy"):
        load_policy(tmp_path / "policy.npz")
    assert not (tmp_path / "sprung").exists()


def test_wrong_cut_and_newer_files_are_named(tmp_path):
    with pytest.raises(InputError, match="not a Q-table"):
        load_q_table(VERSION_1 / "ppo.npz")
    (tmp_path / "cut.npz").write_bytes((VERSION_1 / "optimal.npz").read_bytes()[:200])
    with pytest.raises(InputError, match=r"cut\.npz is damaged"):
        load_policy(tmp_path / "cut.npz")
    np.savez(tmp_path / "new.npz", header=np.array(json.dumps({"version": 2})))
    with pytest.raises(InputError, match="Upgrade pbnflow"):
        load_policy(tmp_path / "new.npz")
