import copy
import json
import os
import re
import shutil

import pytest
from filelock import FileLock

from pbnflow.files import BUNDLE
from pbnflow.tables import read_table
from tests.runs import QUICK, pbnflow_run, snakemake, tables, write_config, write_study

# These share one run, so they belong on one worker.
shares_the_run = pytest.mark.xdist_group("run")
PAGES = {"analysis_report", "index", "everything"}


def planned(folder, *options, **keywords):
    result = snakemake(folder, "--dry-run", *options, **keywords)
    assert result.returncode == 0, result.stdout
    return set(re.findall(r"^(?:local)?rule (\w+):", result.stdout, re.MULTILINE))


@shares_the_run
def test_the_promised_tables_are_there(finished):
    results = finished[0] / "results"
    promised = {
        "study/attractors.tsv": "cohort states basin phenotype",
        "study/policies.tsv": "policy success",
        "study/priming.tsv": "gene value duration follow_up success sham in_target_at_end",
        "study/rule_fit.tsv": "cohort gene brier baseline_brier",
        "reachability/summary.tsv": "experiment network horizon method success optimum",
    }
    for name, columns in promised.items():
        assert set(columns.split()) <= set(read_table(results / name).dropna(axis=1, how="all"))
    success = read_table(results / "study/policies.tsv").set_index("policy").success
    assert list(success.index) == ["uncontrolled", "optimal", "ppo", "q_learning"]
    assert success.optimal >= success.max() - 1e-9 > success.uncontrolled
    assert json.loads((results / "study/summary.json").read_text())["supported"] is True


@shares_the_run
def test_a_second_run_does_nothing_but_repeat_the_answer(finished):
    result = pbnflow_run(finished[0], "--configfile", "my.yaml")
    nothing, verdict, page = result.stdout.splitlines()
    assert "Nothing to be done" in nothing
    assert verdict.startswith("pbnflow (study): These data support")
    assert page == f"pbnflow: Open {finished[0]}/results/index.html"


@shares_the_run
@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ({"ppo": {"steps": 5}, "attractors": {"most": 3}}, {"ppo", "dynamics"}),
        ({"horizon": 9}, {"pose_study", "holds", "solve", "ppo", "resample", "verdict"}),
    ],
)
def test_a_setting_reruns_its_stage_and_what_follows(finished, tmp_path, change, stages):
    folder, config = finished[0], copy.deepcopy(finished[1])
    config["analyses"]["study"] |= change
    write_config(tmp_path, config)
    assert planned(folder, config=tmp_path / "my.yaml") == stages | {"compare", "explain"} | PAGES


@shares_the_run
def test_a_rerun_keeps_the_users_files_and_a_failed_one_leaves_no_old_page(finished, tmp_path):
    folder = shutil.copytree(finished[0], tmp_path / "copy")
    (folder / "my.yaml").rename(folder / "config.yml")
    (mine := folder / "results/study/figures/mine.svg").write_text("mine")
    result = pbnflow_run(folder, "--forcerun", "results/study/report.html")
    assert result.returncode == 0, result.stdout
    assert mine.read_text() == "mine"

    sheet = folder / "samples.csv"
    sheet.write_text(sheet.read_text().replace("condition", "group"))
    os.utime(sheet, (1, 1))
    result = pbnflow_run(tmp_path, "--directory", "copy")
    assert result.returncode != 0
    page, error = result.stdout.splitlines()
    assert page.endswith("copy/results/reachability/report.html")
    assert re.match(r"pbnflow \(study\): ERROR: .*samples.csv has no column 'condition'", error)
    left = {str(path.relative_to(folder / "results")) for path in folder.glob("results/**/*.html")}
    assert left == {"reachability/report.html"}
    assert not (folder / "results/study/summary.json").exists()


@shares_the_run
def test_a_stages_library_code_reruns_that_stage(finished, tmp_path):
    shutil.copytree(
        BUNDLE / "src/pbnflow", tmp_path / "pbnflow", ignore=shutil.ignore_patterns("__pycache__")
    )
    (tmp_path / "pbnflow/bundle").symlink_to(BUNDLE)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with (tmp_path / "pbnflow/explanation/shapley.py").open("a") as module:
        module.write("\nEDITED = True\n")
    config = copy.deepcopy(finished[1])
    del config["reachability"]  # its model would be read from another path
    write_config(tmp_path, config)
    assert planned(finished[0], config=tmp_path / "my.yaml", env=environment) == {"explain"} | PAGES


@shares_the_run
def test_cores_job_splits_and_the_order_of_rows_and_columns_change_no_result(finished, tmp_path):
    write_study(tmp_path, shuffled=True, jobs=2)
    result = snakemake(tmp_path, "--cores", "1", "--omit-from", "analysis_report")
    assert result.returncode == 0, result.stdout
    ours, theirs = tables(tmp_path), tables(finished[0])
    assert len(ours) > 50
    # That table records each sample's place in the file.
    assert [name for name in ours if ours[name] != theirs[name]] == ["results/study/samples.tsv"]


@shares_the_run
def test_no_cell_of_any_table_is_a_formula(finished):
    cells = {
        c
        for name, text in tables(finished[0]).items()
        if name.endswith(".tsv")
        for c in re.split("[\t\n]", text.decode())
    }
    assert "'=1+1" in cells
    assert not [cell for cell in cells if re.match(r'"?\s*([=+@]|-[^\d])', cell)]


@shares_the_run
def test_snakemakes_own_report(finished, tmp_path):
    result = snakemake(finished[0], "--report", tmp_path / "report.html")
    assert result.returncode == 0, result.stdout
    figures = list((finished[0] / "results/study/figures").glob("*.svg"))
    page = (tmp_path / "report.html").read_text()
    assert figures and all(figure.stem in page for figure in figures)


def test_one_failed_analysis_says_why_and_does_not_stop_a_model_too_large_to_solve(tmp_path):
    config = write_study(tmp_path)
    config["analyses"]["study"]["cohorts"]["column"] = "conditon"
    lines = [f"g{k}, g{k - 1} | u & g{(k + 7) % 30}" for k in range(1, 30)]
    (tmp_path / "wide.bnet").write_text("\n".join(["g0, !g29", *lines]))
    wide = {
        "model": "wide.bnet",
        "target": {"g29": 1, "g14": 1},
        "actions": {"kind": "flip", "genes": ["g13", "g28", "u"]},
        "priming": {"durations": [2], "pairs": 0},
        "explain": {"episodes": 40},
        **QUICK,
    }
    write_config(tmp_path, {"analyses": config["analyses"] | {"wide": wide}})
    result = snakemake(tmp_path, "--cores", "2")
    assert result.returncode != 0
    assert "has no column 'conditon'" in "".join(result.stdout.splitlines()[-8:])
    assert "Traceback" not in result.stdout
    assert not (tmp_path / "results/study/samples.tsv").exists()
    policies = read_table(tmp_path / "results/wide/policies.tsv").set_index("policy")
    assert policies.method.optimal.startswith("No exact method fits")
    assert policies.success.ppo > policies.high.uncontrolled
    page = (tmp_path / "results/wide/report.html").read_text()
    assert "Principal components" not in page
    assert json.loads((tmp_path / "results/wide/summary.json").read_text())["supported"] is None


def test_a_bad_config_is_refused_in_one_line_before_any_job(tmp_path):
    write_config(tmp_path, {"analyses": {"a": {"model": "builtin:t_cell", "horizn": 3}}})
    result = pbnflow_run(tmp_path, "--configfile", "my.yaml")
    assert result.returncode != 0
    assert result.stdout == "pbnflow: analyses.a.horizn: no such setting. Did you mean 'horizon'?\n"
    assert not (tmp_path / "results").exists()


def test_the_default_run_stops_at_once_with_no_network(tmp_path, monkeypatch):
    monkeypatch.delenv("PBNFLOW_MIRROR", raising=False)
    result = snakemake(tmp_path, "--cores", "2", config=None)
    assert result.returncode != 0
    assert re.search(r"acc=GSE78220.*downloads/GSE78220_raw.*make demo", result.stdout)
    assert "Traceback" not in result.stdout
    assert not list(tmp_path.rglob("*.tsv"))


def test_a_module_of_another_workflow_is_checked_run_and_summed_up(tmp_path):
    (tmp_path / "no.bnet").write_text("NO, !ON\nON, NO")
    (tmp_path / "slip.bnet").write_text("A, (A")
    (tmp_path / "my.yaml").write_text(
        "pbn:\n  analyses:\n"
        "    good: {model: no.bnet, target: {NO: 1}}\n"
        "    bad: {model: slip.bnet, target: {A: 1}}\n"
    )
    (snakefile := tmp_path / "Snakefile").write_text(
        "module pbnflow:\n"
        f'    snakefile: "{BUNDLE}/workflow/Snakefile"\n'
        '    config: config["pbn"]\n\n'
        "use rule * from pbnflow as pbn_*\n"
    )
    options = ["results/good/target.json", "results/bad/target.json", "--cores=1", "--keep-going"]
    with FileLock(tmp_path / ".snakemake/pbnflow.lock"):
        assert "Another run is at work" in snakemake(tmp_path, *options, snakefile=snakefile).stdout
    result = snakemake(tmp_path, *options, snakefile=snakefile)
    assert result.stdout.splitlines()[-1].startswith("pbnflow (bad): ERROR: slip.bnet: line 1")
    assert json.loads((tmp_path / "results/good/target.json").read_text())["pattern"] == {"NO": 1}
