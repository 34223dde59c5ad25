import pytest
from typer.testing import CliRunner

from pbnflow.cli import app
from pbnflow.errors import InputError


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.bnet").write_text("A, U & !A\nB, !U\n")
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def test_fixed_points_and_trap_spaces(command):
    assert command("fixed-points m.bnet") == "A\tB\tU\n0\t1\t0\n"
    assert command("fixed-points m.bnet --trap-spaces") == "A\tB\tU\n0\t1\t0\n*\t0\t1\n"
    assert command("fixed-points m.bnet --hold U=1") == "A\tB\tU\n"
    assert command("fixed-points m.bnet --count") == "1\n"
    assert command("fixed-points m.bnet --trap-spaces --count") == "2\n"


def test_attractors_under_a_hold_and_either_scheme(command):
    assert "B=0, U=1\tA\tcycle\tsynchronous" in command("attractors m.bnet --hold U=1")
    assert "A\tset of states\tasynchronous" in command("attractors m.bnet --updates asynchronous")


@pytest.mark.parametrize(("out", "existing"), [("old.bn", "old.bn"), ("old.bnd", "old.cfg")])
def test_convert_replaces_a_file_only_when_told_to(command, tmp_path, out, existing):
    (tmp_path / existing).write_text("mine")
    with pytest.raises(InputError, match=f"{existing} exists"):
        command(f"convert m.bnet {out}")
    assert {path.name for path in tmp_path.iterdir()} == {"m.bnet", existing}
    assert (tmp_path / existing).read_text() == "mine"
    command(f"convert m.bnet {out} --force")
    assert command(f"fixed-points {out} --count") == "1\n"
