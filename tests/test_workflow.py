import copy
import json
import os
import re
import shutil

import pytest

from pbnflow.files import BUNDLE
from pbnflow.tables import read_table
from tests.runs import QUICK, snakemake, tables, write_config, write_study

# These share one run, so they belong on one worker.
shares_the_run = pytest.mark.xdist_group("run")
AFTER_PPO = {"ppo", "evaluate", "prime", "explain", "verdict"}
PAGES = {"analysis_report", "index", "everything"}


def planned(folder, *options, **keywords):
    result = snakemake(folder, "--dry-run", *options, **keywords)
    assert result.returncode == 0, result.stdout
    return set(re.findall(r"^(?:local)?rule (\w+):", result.stdout, re.MULTILINE))


@shares_the_run
def test_the_promised_tables_are_there(finished):
    results = finished[0] / "results"
    promised = {
        "study/attractors.tsv": "cohort states probability basin phenotype",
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
def test_a_second_run_does_nothing_and_one_rule_reruns_alone(finished):
    folder, _ = finished
    before = tables(folder)
    assert "Nothing to be done" in snakemake(folder, "--cores", "2").stdout
    assert planned(folder, "results/study/ranking.tsv", "--force") == {"rank"}
    assert tables(folder) == before


@shares_the_run
@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ({"explain": {"episodes": 50}}, {"explain"}),
        ({"attractors": {"most": 3}}, {"attractors"}),
        ({"ppo": {"steps": 5}}, AFTER_PPO),
        ({"horizon": 9}, {"pose", "optimal", "q_learning", "resample"} | AFTER_PPO),
    ],
)
def test_a_setting_reruns_its_stage_and_what_follows(finished, tmp_path, change, stages):
    folder, config = finished[0], copy.deepcopy(finished[1])
    config["analyses"]["study"] |= change
    write_config(tmp_path, config)
    assert planned(folder, config=tmp_path / "my.yaml") == stages | PAGES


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
    result = snakemake(tmp_path, "--cores", "1")
    assert result.returncode == 0, result.stdout
    ours, theirs = tables(tmp_path), tables(finished[0])
    assert len(ours) > 50
    # That table records each sample's place in the file.
    assert [name for name in theirs if ours[name] != theirs[name]] == ["results/study/samples.tsv"]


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
    assert "priming_map" in (tmp_path / "report.html").read_text()


def test_one_failed_analysis_says_why_and_does_not_stop_a_model_too_large_to_solve(tmp_path):
    config = write_study(tmp_path)
    config["analyses"]["study"]["cohorts"]["column"] = "conditon"
    lines = [f"g{k}, g{k - 1} | u & g{(k + 7) % 30}" for k in range(1, 30)]
    (tmp_path / "wide.bnet").write_text("\n".join(["g0, !g29", *lines]))
    wide = {
        "model": "wide.bnet",
        "target": {"g29": 1, "g14": 1},
        "priming": {"durations": [2]},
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


@pytest.mark.parametrize(
    ("analysis", "message"),
    [
        (
            {"model": "builtin:t_cell", "target": {"X1": 1}, "horizn": 3},
            "analyses.a.horizn: no such setting",
        ),
        ({"model": "absent.bnet", "target": {"X1": 1}}, "there is no file absent.bnet"),
    ],
)
def test_a_bad_config_is_refused_before_any_job(tmp_path, analysis, message):
    write_config(tmp_path, {"analyses": {"a": analysis}})
    result = snakemake(tmp_path, "--cores", "1")
    assert result.returncode != 0
    assert message in result.stdout
    assert "Traceback" not in result.stdout
    assert not (tmp_path / "results").exists()


def test_the_default_run_stops_at_once_with_no_network(tmp_path, monkeypatch):
    monkeypatch.delenv("PBNFLOW_MIRROR", raising=False)
    result = snakemake(tmp_path, "--cores", "2", config=None)
    assert result.returncode != 0
    assert re.search(r"acc=GSE78220.*downloads/GSE78220_raw.*make demo", result.stdout)
    assert "Traceback" not in result.stdout
    assert not list(tmp_path.rglob("*.tsv"))


def test_the_workflow_runs_as_a_module_of_another(tmp_path):
    write_config(
        tmp_path, {"pbn": {"analyses": {"a": {"model": "builtin:lac_operon", "target": {"X1": 1}}}}}
    )
    (tmp_path / "Snakefile").write_text(
        "module pbnflow:\n"
        f'    snakefile: "{BUNDLE}/workflow/Snakefile"\n'
        '    config: config["pbn"]\n\n'
        "use rule * from pbnflow as pbn_*\n"
    )
    snakefile = tmp_path / "Snakefile"
    assert "pbn_index" in planned(tmp_path, "pbn_all", snakefile=snakefile)
    result = snakemake(tmp_path, "results/a/rules.tsv", "--cores", "1", snakefile=snakefile)
    assert result.returncode == 0, result.stdout
    assert len(read_table(tmp_path / "results/a/rules.tsv")) == 11
