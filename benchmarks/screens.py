"""Simulations and screens beside MaBoSS, on one core: python -m benchmarks.screens [MODEL ...].

The models are read from PBNFLOW_TEST_DATA. Times are CPU times. In a screen, both sides get only
the nodes that can reach the target, and MaBoSS's time is scaled up from a sample of the holds.
"""

import importlib
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pbnflow
from pbnflow import screen, simulate
from pbnflow.screens.preparation import with_holds

RUNS, TIME = 10_000, 50
SAMPLED_HOLDS, SAMPLED_RUNS = 40, 500


class Case(NamedTuple):
    file: str
    outputs: tuple[str, ...]


CASES = {
    "mapk": Case("bbm070_mapk_cancer_cell_fate.bnet", ("v_Apoptosis", "v_Proliferation")),
    "prostate": Case("LNCAP_mutRNA_EGF.bnd", ("Apoptosis", "Proliferation")),
    "macrophage": Case("bbm001_macrophage_activation.bnet", ("v_Apoptosis", "v_IFNB1gene")),
}


def cpu_timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    answer = work()
    return time.process_time() - start, answer


def maboss(
    model: Path, network: pbnflow.Network, outputs: tuple[str, ...], runs: int
) -> tuple[float, pd.Series]:
    """At its fastest: the smallest build that fits, few outputs, and the last state alone."""
    size = next(size for size in (64, 128, 256, 512) if len(network) <= size)
    cmaboss = importlib.import_module("cmaboss" if size == 64 else f"cmaboss_{size}n")
    settings = [
        model.with_suffix(".cfg").read_text(),
        f"sample_count = {runs}; max_time = {TIME}; time_tick = {TIME}; thread_count = 1;",
        "use_physrandgen = 0; seed_pseudorandom = 1; statdist_traj_count = 0;",
        *(f"{node}.is_internal = {int(node not in outputs)};" for node in network.nodes),
    ]
    simulation = cmaboss.MaBoSSSim(network_str=model.read_text(), config_str="\n".join(settings))
    seconds, result = cpu_timed(lambda: simulation.run(only_last_state=True))
    chances, _, nodes = result.get_last_nodes_probtraj()
    return seconds, pd.Series(chances[0], nodes).reindex(outputs, fill_value=0.0)


def standard_errors(ours: Any, theirs: Any, their_runs: int) -> float:
    """The greatest difference between two sets of shares, in standard errors."""
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    variance = np.maximum(ours * (1 - ours), 1 / their_runs) * (1 / RUNS + 1 / their_runs)
    return float(np.max(np.abs(ours - theirs) / np.sqrt(variance)))


def report(job: str, ours: float, theirs: float, errors: float) -> bool:
    print(
        f"| {job} | {ours:.3g} s | {theirs:,.1f} s | {theirs / ours:,.0f}x "
        f"| within {errors:.1f} standard errors |",
        flush=True,
    )
    return errors < 4.5


def one_simulation(name: str, path: Path, scratch: Path) -> bool:
    network, outputs = pbnflow.load(path), CASES[name].outputs
    if path.suffix != ".bnd":
        pbnflow.save(network, path := scratch)
    simulate(network, runs=2)
    ours, fates = cpu_timed(lambda: simulate(network, time=TIME, runs=RUNS))
    theirs, chances = maboss(path, network, outputs, RUNS)
    errors = standard_errors(fates.on[list(outputs)], chances, RUNS)
    return report(f"{name}, one simulation of {len(network)} nodes", ours, theirs, errors)


def whole_screen(name: str, path: Path, scratch: Path) -> bool:
    network, target = pbnflow.load(path), CASES[name].outputs[0]
    network = network.restricted(network.upstream([target]))
    screen(network, target, size=1, runs=2)
    ours, table = cpu_timed(lambda: screen(network, target, time=TIME, runs=RUNS).table)
    sample, seconds, shares = table.iloc[1:].sample(SAMPLED_HOLDS, random_state=0), [], []
    for hold in sample.hold:
        pbnflow.save(with_holds(network, network.parse_pattern(hold)), scratch)
        taken, chances = maboss(scratch, network, (target,), SAMPLED_RUNS)
        seconds.append(taken)
        shares.append(chances[target])
    theirs = np.mean(seconds) * RUNS / SAMPLED_RUNS * len(table)
    errors = standard_errors(sample.share, shares, SAMPLED_RUNS)
    return report(f"{name}, {len(table):,} holds of {len(network)} nodes", ours, theirs, errors)


def main(names: list[str]) -> bool:
    if not os.environ.get("PBNFLOW_TEST_DATA"):
        print("Screens are not measured: PBNFLOW_TEST_DATA is not set.")
        return True
    print("| job | pbnflow | MaBoSS | ratio | answers |\n|---|---|---|---|---|")
    folder, agreements = Path(os.environ["PBNFLOW_TEST_DATA"], "models"), []
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or CASES:
            for job in (one_simulation, whole_screen):
                agreements.append(job(name, folder / CASES[name].file, Path(scratch, "model.bnd")))
    return all(agreements)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
