import json
import subprocess
import sys
from pathlib import Path

import pytest

from pbnflow import load, load_policy


@pytest.fixture
def pbnflow(tmp_path):
    (tmp_path / "m.bn").write_text("A, A\nB, A, 0.5\nB, 0, 0.5\nC, B\n")

    def run(*arguments):
        command = [Path(sys.executable).with_name("pbnflow"), *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_solve(pbnflow, tmp_path):
    arguments = "solve m.bn --start A=0,B=0 --target C=1 --horizon 3 --genes A --json --save p.npz"
    result = json.loads(pbnflow(*arguments.split(), "--actions", "flip").stdout)
    assert (result["optimal"], result["uncontrolled"], result["interventions"]) == (0.75, 0, 1)
    assert load_policy(tmp_path / "p.npz").actions == ("none", "flip A")


def test_solve_names_the_question_that_its_options_ask(pbnflow):
    options = "--updates asynchronous --outcome lasting --hold A=1 --avoid C --start *=0 --json"
    result = json.loads(pbnflow("solve", "m.bn", "--target", "B|C", *options.split()).stdout)
    asked = [result[key] for key in ("updates", "outcome", "target", "avoid", "hold", "first_step")]
    assert asked == ["asynchronous", "lasting", "B | C", "C=1", "A=1", 11]
    assert result["optimal"] > result["uncontrolled"] > 0


def test_attractors(pbnflow):
    rows = json.loads(pbnflow("attractors", "m.bn", "--target", "C=1", "--json").stdout)
    assert {(r["states"], r["probability"], r["basin"], r["phenotype"]) for r in rows} == {
        ("0", 1, 0.5, "other"),
        ("4", 0.5, 0.25, "other"),
        ("7", 0.5, 0.25, "target"),
    }


def test_convert(pbnflow, tmp_path):
    assert pbnflow("convert", "builtin:lac_operon", "lac.bn").returncode == 0
    assert load(tmp_path / "lac.bn") == load("builtin:lac_operon")


def test_init_never_overwrites(pbnflow, tmp_path):
    assert pbnflow("init").returncode == 0
    (tmp_path / "config.yaml").write_text("mine")
    assert "exists already" in pbnflow("init", "demo").stderr
    assert (tmp_path / "config.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve none.bn --target C=1", "none.bn: No such file"),
        ("solve m.bn --target C --start A", "--start: write 'A' as NAME=0 or NAME=1"),
        ("solve m.bn --target C --save m.bn", "m.bn exists and is not a policy"),
        ("solve m.bn --target D=1", "the network has no 'D'"),
        ("convert m.bn m.bnet", "would lose"),
        ("convert m.bn m.docx", "writes models named"),
        ("convert m.bn m.bn/inside.bn", "Cannot write"),
    ],
)
def test_errors_come_without_a_traceback(pbnflow, arguments, message):
    result = pbnflow(*arguments.split())
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr
