"""Personalised models: python -m benchmarks.patients [shuffled] [speed].

`shuffled` counts the analyses that claim to tell shuffled cohorts apart. `speed` screens 121
melanomas. Real data are read from PBNFLOW_TEST_DATA; without it, `shuffled` uses simulated ones.
"""

import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

import pbnflow

ANALYSES, MOST_CLAIMS, MOST_SECONDS = 100, 5, 120
COHORTS = {"column": "group", "source": "ill", "reference": "well"}
SHARED = os.environ.get("PBNFLOW_TEST_DATA")


@dataclass(frozen=True)
class Cohort:
    name: str
    network: pbnflow.Network
    groups: pd.Series  # by subject
    subjects: pd.Series  # by sample
    settings: dict[str, Any]

    def claims(self, groups: pd.Series, seed: int) -> bool:
        sheet = pd.DataFrame({"group": self.subjects.map(groups), "subject": self.subjects})
        found = pbnflow.personalise(
            self.network,
            samples=sheet,
            cohorts=COHORTS,
            subject="subject",
            seed=seed,
            runs=100,
            **self.settings,
        )
        return bool(found.verdict.supported)


def simulated(subjects: int, biopsies: int) -> Cohort:
    """All genes follow one trait, by which the groups differ; a subject's biopsies are alike."""
    rng, network = np.random.default_rng(subjects), pbnflow.load("builtin:lac_operon")
    ill = pd.Series(np.arange(subjects) % 2, [f"p{k}" for k in range(subjects)])
    owners = pd.Series({f"{name}_{k}": name for name in ill.index for k in range(biopsies)})
    trait = owners.map(rng.normal(size=subjects) - 3 * ill)
    logs = 6 + trait.to_numpy() + rng.normal(0, 0.3, (len(network), len(owners)))
    counts = pd.DataFrame(logs, list(network.nodes), owners.index)
    settings = {"counts": counts, "values": "log", "target": "X1", "nodes": ["X1"], "time": 2}
    name = f"{subjects} simulated subjects, {biopsies} sample(s) each"
    groups = ill.map({1: "ill", 0: "well"})
    return Cohort(name, network, groups, owners, settings | {"method": "simulated"})


def cell_lines(folder: Path) -> Cohort:
    """Lines that resist BRAF inhibition, and those that do not, under that drug."""
    outcomes = pd.read_csv(folder / "outcomes.tsv", sep="\t", index_col="line")
    resistance = outcomes.measured[outcomes.screen == "Drug"]
    settings = {
        "counts": pd.read_csv(folder / "levels.csv", index_col=0),
        "values": "levels",
        "mutations": folder / "mutations.csv",
        "hold": "BRAF=0",
        "target": "!Proliferation_b1",
        "nodes": ["RAS"],
    }
    groups = (resistance > resistance.median()).map({True: "ill", False: "well"})
    network = pbnflow.load(folder / "BRAF_Model.bnd")
    return Cohort("80 cell lines", network, groups, groups.index.to_series(), settings)


def cohorts() -> Iterator[Cohort]:
    yield simulated(30, 1)
    yield simulated(16, 3)
    if SHARED:
        yield cell_lines(Path(SHARED, "experiments/braf"))


def shuffled() -> bool:
    print(f"| cohort | true labels | claims in {ANALYSES} shuffles |\n|---|---|---|")
    passed = True
    for cohort in cohorts():
        groups = cohort.groups
        shuffles = (groups.sample(frac=1, random_state=seed) for seed in range(ANALYSES))
        claims = sum(
            cohort.claims(shuffle.set_axis(groups.index), seed)
            for seed, shuffle in enumerate(shuffles)
        )
        found = cohort.claims(groups, 0)
        print(f"| {cohort.name} | {'told' if found else 'not told'} apart | {claims} |", flush=True)
        passed &= found and claims <= MOST_CLAIMS
    return passed


def _whole_run(model: str, target: str, runs: int) -> tuple[float, float, str]:
    """Wall and CPU seconds of the workflow on two cores, and its screening job's own account."""
    analysis = {
        "model": f"{SHARED}/models/{model}",
        "counts": f"{SHARED}/datasets/Liu2019_log2tpm.tsv.gz",
        "values": "log",
        "target": target,
        "screen": {"runs": runs},
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(yaml.safe_dump({"analyses": {"liu": analysis}}))
        start, cpu_start = time.perf_counter(), sum(os.times()[:4])
        subprocess.run(
            ["pbnflow", "run", "--cores", "2"], cwd=folder, check=True, capture_output=True
        )
        account = Path(folder, "results/logs/liu/screen_0.log").read_text().splitlines()[-1]
    return time.perf_counter() - start, sum(os.times()[:4]) - cpu_start, account


def speed() -> bool:
    if not SHARED:
        print("Patients are not timed: PBNFLOW_TEST_DATA is not set.")
        return True
    print("| model | runs | whole run | CPU | the screening job |\n|---|---|---|---|---|")
    slowest = 0.0
    for model in ("Fumia2013.bnd", "LNCAP_mutRNA_EGF.bnd"):
        for runs in (100, 1000):
            wall, cpu, account = _whole_run(model, "Apoptosis & !Proliferation", runs)
            print(f"| {model} | {runs:,} | {wall:.0f} s | {cpu:.0f} s | {account} |", flush=True)
            slowest = max(slowest, wall)
    return slowest < MOST_SECONDS


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    parts = {"shuffled": shuffled, "speed": speed}
    passed = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(passed))
