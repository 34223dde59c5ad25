import pandas as pd
import pytest

import pbnflow
from pbnflow.files import read_json
from pbnflow.tables import read_table
from tests.runs import FORMULA, SCRIPT, snakemake, write_config
from tests.test_patients import COHORTS, NETWORK, cohort

SCREEN = {"readout": {"Death": 1, "Idle": -0.5}, "method": "simulated", "runs": 200, "time": 5}
RESPONSE = {"column": "size", "treatment": SCRIPT}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each analysis runs as one job, and as two."""
    folder = tmp_path_factory.mktemp("screens")
    pbnflow.save(NETWORK, folder / "model.bnet")
    counts, sheet = cohort(12)
    names = {"s00": SCRIPT, "s01": FORMULA, "s02": "007"}
    counts.rename(columns=names).to_csv(folder / "counts.csv")
    sheet.assign(size=counts.loc["Guard"]).rename(names).to_csv(folder / "samples.csv")
    (folder / "mutations.csv").write_text("sample,Guard\n007,0\ns03,\n")
    (folder / "drugs.csv").write_text(f"drug,inhibits\n{SCRIPT},Kinase\n5,Signal\n")
    screen = {"model": "model.bnet"}
    patients = screen | {name: f"{name}.csv" for name in ("counts", "samples", "mutations")}
    patients |= {"values": "log", "cohorts": COHORTS, "response": RESPONSE}
    analyses = {}
    for jobs in (1, 2):
        settings = SCREEN | {"drugs": "drugs.csv", "jobs": jobs}
        analyses[f"screen_{jobs}"] = screen | {"screen": settings}
        analyses[f"patients_{jobs}"] = patients | {"screen": settings}
    write_config(folder, {"analyses": analyses})
    pages = [f"results/{kind}_1/report.html" for kind in ("screen", "patients")]
    split = [f"results/{kind}_2/summary.json" for kind in ("screen", "patients")]
    result = snakemake(folder, *pages, *split, "--cores", "2")
    assert result.returncode == 0, result.stdout
    return folder


@pytest.mark.parametrize("kind", ["screen", "patients"])
def test_tables_do_not_depend_on_the_number_of_jobs(folder, kind):
    paths = list((folder / f"results/{kind}_2").glob("*.*"))
    assert f"{kind}.tsv" in [path.name for path in paths]
    for path in paths:
        assert path.read_bytes() == (folder / f"results/{kind}_1" / path.name).read_bytes()


@pytest.mark.parametrize("kind", ["screen", "patients"])
def test_pages_give_the_verdict_and_keep_names_as_text(folder, kind):
    page = (folder / f"results/{kind}_1/report.html").read_text()
    assert "&lt;script&gt;alert(1)" in page and SCRIPT not in page
    assert ("Patients against drugs" if kind == "patients" else "survive release") in page
    assert read_json(folder / f"results/{kind}_1/summary.json")["headline"][:20] in page


def test_python_gives_the_same_patients(folder):
    files = {name: folder / f"{name}.csv" for name in ("counts", "samples", "mutations", "drugs")}
    network, design = pbnflow.load(folder / "model.bnet"), {"values": "log", "cohorts": COHORTS}
    found = pbnflow.personalise(network, response=RESPONSE, **files, **design, **SCREEN)
    for name in ("patients", "agreement"):
        written, returned = (
            read_table(folder / f"results/patients_1/{name}.tsv"),
            getattr(found, name),
        )
        pd.testing.assert_frame_equal(
            *(t.select_dtypes("number") for t in (written, returned)), check_dtype=False
        )
