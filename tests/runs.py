"""Small whole runs of the workflow, on files with hostile names."""

import subprocess
import sys

import yaml

from pbnflow.config.inference import Simulation
from pbnflow.data.simulated import simulate_study
from pbnflow.files import BUNDLE

SCRIPT, FORMULA = "<script>alert(1)</script>", "=1+1"
QUICK = {
    "ppo": {"steps": 30_000},
    "q_learning": {"episodes": 20_000},
    "attractors": {"networks": 2000},
}


def write_study(folder, shuffled=False, jobs=1):
    data = simulate_study(Simulation(genes=6, subjects=40, background=80), 2)
    genes = {"SIM01": SCRIPT, "SIM02": FORMULA, "SIM03": "NA"}
    samples = {"diseased001_first": SCRIPT, "diseased002_first": FORMULA}
    counts = data.counts.rename(index=genes, columns=samples)
    sheet = data.sheet.replace(samples | {"diseased": SCRIPT, "healthy": FORMULA})
    if shuffled:
        counts = counts.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=1)
        sheet = sheet.sample(frac=1, random_state=2)
    counts.to_csv(folder / "my counts.csv")
    sheet.to_csv(folder / "samples.csv", index=False)
    study = {
        "counts": "my counts.csv",
        "samples": "samples.csv",
        "cohorts": {"column": "condition", "source": [SCRIPT], "reference": [FORMULA]},
        "subject": "subject",
        "time": {"column": "visit", "order": ["first", "second"]},
        "genes": {
            "include": list(counts.index.difference(data.counts.index[6:])),
            "top": 7,
            "candidates": 10,
        },
        "evidence": {"resamples": 20, "jobs": jobs},
        **QUICK,
    }
    experiment = {
        "model": "builtin:lac_operon",
        "start": {"*": 0},
        "target": {"*": 1, "X7": 0},
        "horizon": 8,
        "q_learning": {"episodes": 50_000},
        "transfer": {"from_horizon": 7},
        "repetitions": 3,
        "jobs": jobs,
    }
    config = {"analyses": {"study": study}, "reachability": {"lac": experiment}}
    write_config(folder, config)
    return config


def write_config(folder, config):
    (folder / "my.yaml").write_text(yaml.safe_dump(config))


def snakemake(folder, *options, snakefile=BUNDLE / "Snakefile", config="my.yaml", env=None):
    command = [sys.executable, "-m", "snakemake", *options, "-s", snakefile, "--directory", folder]
    command += ["--configfile", folder / config] if config else []
    return _run(command, folder, env)


def pbnflow_run(folder, *options):
    return _run(
        [sys.executable, "-c", "from pbnflow.cli import main; main()", "run", *options], folder
    )


def _run(command, folder, env=None):
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env, cwd=folder
    )


def tables(folder):
    """The content of every result that is not a log, a page or one job's share."""
    paths = (p for p in (folder / "results").rglob("[!.]*") if p.suffix in (".tsv", ".json", ".bn"))
    shares = {"logs", "parts", "resamples"}
    return {str(p.relative_to(folder)): p.read_bytes() for p in paths if not shares & set(p.parts)}
