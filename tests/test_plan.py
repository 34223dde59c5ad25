"""The plan, the checks at the start of a run and the terminal, without running Snakemake."""

import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock

from pbnflow.config.analysis import Analysis
from pbnflow.files import BUNDLE
from pbnflow.jobs import content
from pbnflow.jobs.fingerprint import sources_of
from pbnflow.jobs.plan import WorkflowPlan
from pbnflow.jobs.run import PlannedJob, WorkflowRun
from pbnflow.jobs.shares import Shares
from pbnflow.jobs.terminal import FULL_OUTPUT, run_quietly

COHORTS = {"column": "group", "source": "a", "reference": "b"}
STUDY = {"counts": "counts.csv", "samples": "samples.csv", "cohorts": COHORTS}
MODEL = {"model": "model.bnet", "target": {"A": 1}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("counts.csv", "samples.csv", "model.bnet")


def write(*paths, text="old"):
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def step(analysis, *settings, **options):
    return WorkflowPlan({"analyses": {"a": analysis}}).step("download", *settings, **options)(["a"])


def test_a_step_gets_the_settings_that_it_lists():
    analysis = STUDY | {"genes": {"top": 5}, "ppo": {"seeds": 3}}
    settings = step(analysis, "genes.top", "ppo", without=["ppo.seeds"])["settings"]
    assert settings["genes"] == {"top": 5}
    assert settings.keys() == {"genes", "ppo"}
    assert "steps" in settings["ppo"] and "seeds" not in settings["ppo"]
    assert step(analysis, Analysis)["settings"] == Analysis.checked(analysis).plain()


@pytest.mark.parametrize(
    ("analysis", "setting", "file"),
    [
        (STUDY, "counts", "counts.csv"),
        (STUDY | {"counts": "salmon"}, "counts", "salmon/s1/quant.sf"),
        (STUDY | {"genes": {"prior": ["prior.sif"]}}, "genes.prior", "prior.sif"),
        (MODEL | {"screen": {"drugs": "drugs.csv"}}, "screen", "drugs.csv"),
        (MODEL, "model", "model.bnet"),
        (MODEL | {"model": "maboss.bnd"}, "model", "maboss.cfg"),
    ],
)
@pytest.mark.parametrize("remembered_from", [0, 10**7])
def test_a_file_counts_by_its_content(monkeypatch, analysis, setting, file, remembered_from):
    monkeypatch.setattr(content, "_WORTH_REMEMBERING", remembered_from)
    write(file, "maboss.bnd")
    before, unrelated = step(analysis, setting), step(analysis, "horizon")
    os.utime(file, (1, 1))
    assert step(analysis, setting) == before
    write("other", text="new")
    os.utime("other", (1, 1))
    Path("other").replace(file)
    assert step(analysis, setting) != before
    assert step(analysis, "horizon") == unrelated


def test_a_download_counts_by_the_mirrors_content(monkeypatch):
    monkeypatch.setenv("PBNFLOW_MIRROR", "mirror")
    plan, wildcards = WorkflowPlan({"analyses": {"a": MODEL}}), SimpleNamespace(file="hsa99999.xml")
    write("mirror/hsa99999.xml", "results/downloads/hsa99999.xml")
    before = plan.download_hash(wildcards)
    write("mirror/hsa99999.xml", text="new")
    assert plan.download_hash(wildcards) != before


def test_a_missing_file_is_refused(capsys):
    with pytest.raises(SystemExit):
        WorkflowPlan({"analyses": {"a": MODEL | {"model": "absent.bnet"}}})
    assert "there is no file absent.bnet" in capsys.readouterr().err


@pytest.mark.parametrize("given", ["results/a/samples.tsv", "link.tsv"])
def test_an_input_among_its_own_results_is_refused(capsys, given):
    write("results/a/samples.tsv")
    Path("link.tsv").symlink_to("results/a/samples.tsv")
    with pytest.raises(SystemExit):
        WorkflowPlan({"analyses": {"a": STUDY | {"samples": given}}})
    assert f"the input {given} lies where the run writes" in capsys.readouterr().err


def start(analyses, *outputs):
    job = PlannedJob("b", tuple(map(Path, outputs)), Path("results/logs/b/job.log"), pending=True)
    WorkflowRun(WorkflowPlan({"analyses": analyses}), [job]).start(warm=False)


def test_a_users_file_among_other_results_is_spared_but_a_chain_of_analyses_runs(capsys):
    model = "results/b/models/source.bn"
    analyses = {"a": MODEL | {"model": model}, "b": STUDY}
    write(model)
    with pytest.raises(SystemExit):
        start(analyses, model)
    assert "Move it out of results/" in capsys.readouterr().err
    assert Path(model).exists()
    write("results/logs/b/job.log")  # so that job wrote the model
    start(analyses, model)
    assert not Path(model).exists()


def test_two_runs_cannot_share_a_results_folder(capsys):
    write("results/b/report.html")
    with FileLock(".snakemake/pbnflow.lock"), pytest.raises(SystemExit):
        start({"b": STUDY}, "results/b/report.html")
    assert "Another run is at work" in capsys.readouterr().err
    assert Path("results/b/report.html").exists()


@pytest.mark.parametrize(("total", "jobs"), [(1, 1), (7, 3), (2, 5), (200, 25)])
def test_shares_hold_each_number_once(total, jobs):
    shares = Shares(total, jobs)
    parts = [shares.numbers(part) for part in shares.parts]
    assert all(parts)
    assert [number for part in parts for number in part] == list(range(total))


def test_a_fingerprint_follows_packages_and_imports_inside_functions():
    sources = {str(path.relative_to(BUNDLE / "src/pbnflow")) for path in sources_of("download")}
    assert {"data/__init__.py", "data/download.py", "parallel.py"} <= sources
    assert not [path for path in sources if path.startswith(("config/", "control/"))]


def shown(capfd, stderr, status):
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    program = f"import sys; sys.stderr.write({stderr!r}); sys.exit({status})"
    assert run_quietly([sys.executable, "-c", program]) == status
    for number, handler in handlers.items():
        signal.signal(number, handler)
    return capfd.readouterr().err


def test_the_terminal_shows_our_lines_and_the_log_keeps_the_rest(capfd):
    output = "total   1\nrule fit:\npbnflow (a): A note.\n1 of 1 steps (100%) done\n"
    assert shown(capfd, output, 0) == "pbnflow (a): A note.\npbnflow: 1 of 1 steps done.\n"
    assert FULL_OUTPUT.read_text() == output


@pytest.mark.parametrize("output", ["No rule to produce x\n", "total   1\nOut of memory\n"])
def test_a_failure_that_is_not_ours_is_not_hidden(capfd, output):
    assert output in shown(capfd, output, 1)
