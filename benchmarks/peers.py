"""Each job beside its peer, on the same input: python -m benchmarks.peers [JOB ...]."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from benchmarks import control_jobs as control
from benchmarks import gym_jobs as gym
from benchmarks import inference_jobs as inference
from benchmarks.measure import Measured, measure
from benchmarks.shap_jobs import general_shap, our_shap

Agreement = Callable[[Any, Any], tuple[bool, str]]
Row = tuple[str, Measured | None, Measured | None, Agreement]


def within(tolerance: float) -> Agreement:
    def agreement(ours: Any, theirs: Any) -> tuple[bool, str]:
        gap = np.abs(np.subtract(ours, theirs)).max()
        return gap <= tolerance, f"differ by {gap:.1g}"

    return agreement


def correlated(ours: Any, theirs: Any) -> tuple[bool, str]:
    score = spearmanr(np.ravel(ours), np.ravel(theirs))[0]
    return score >= 0.95, f"Spearman {score:.3f}"


def _fastest(runs: Iterable[Measured | None]) -> Measured | None:
    return min(filter(None, runs), key=lambda run: run.seconds, default=None)


def optimum() -> Iterator[Row]:
    for seed in range(5):
        storm = measure(control.storm_optimum, 16, seed, "sparse")
        if storm:
            # The symbolic engine is stopped once it can no longer be the faster one.
            other = measure(control.storm_optimum, 16, seed, "symbolic", limit=storm.seconds + 3)
            storm = _fastest([storm, other])
        ours = measure(control.our_optimum, 16, seed)
        yield f"optimal control, 16 genes, network {seed + 1}", ours, storm, within(1e-6)


def large_optimum() -> Iterator[Row]:
    for genes in (20, 22, 24):
        ours = measure(control.our_optimum, genes, 0)
        yield f"optimal control, {genes} genes", ours, None, within(0)


def attractors() -> Iterator[Row]:
    def same(ours: Any, theirs: Any) -> tuple[bool, str]:
        return within(0.025)(*ours.align(theirs, fill_value=0))

    for model in ("non_responder", "responder"):
        boolnet = measure(inference.boolnet_attractors, f"published:{model}")
        for method in ("sampled", "exact"):
            ours = measure(inference.our_attractors, f"published:{model}", method)
            yield f"attractors, {model}, {method}", ours, boolnet, same


def simulation() -> Iterator[Row]:
    sides = measure(gym.our_simulation), measure(gym.gym_simulation)
    yield "10 million simulated steps", *sides, within(0.02)


def ppo() -> Iterator[Row]:
    def arrived(ours: bool, theirs: bool) -> tuple[bool, str]:
        return ours, "both got there" if theirs else "the peer was stopped short"

    for seed in (1, 2, 3):
        ours = measure(gym.our_ppo, seed)
        for tuned, settings in ((True, "pbnflow's"), (False, "its default")):
            title = f"PPO to 90% of the optimum, seed {seed}, the peer with {settings} settings"
            yield title, ours, measure(gym.gym_ppo, seed, tuned), arrived


def q_learning() -> Iterator[Row]:
    sides = measure(control.our_q_learning), measure(control.python_q_learning)
    yield "Q-learning, 3 million episodes", *sides, within(0.15)


def shap() -> Iterator[Row]:
    ours = measure(our_shap)
    for explainer in ("ExactExplainer", "KernelExplainer"):
        yield "SHAP, 10,000 episodes", ours, measure(general_shap, explainer), within(1e-3)


def normalise() -> Iterator[Row]:
    sides = measure(inference.our_normalisation), measure(inference.r_normalisation)
    yield "stabilised values of the whole table", *sides, correlated
    sides = measure(inference.our_paper_tests), measure(inference.r_paper_tests)
    yield "the paper's preset: Wald tests of its candidates", *sides, correlated


def ranking() -> Iterator[Row]:
    """Judged on each gene's total weight. The last row shows how much single edges vary anyway."""

    def same(ours: Any, theirs: Any) -> tuple[bool, str]:
        agree, genes = correlated(ours.sum(axis=1), theirs.sum(axis=1))
        return agree, f"genes {genes}; single edges {correlated(ours, theirs)[1]}"

    peer = measure(inference.scikit_ranking, 2)
    for trees in (1000, 15_000):
        yield f"ranking, {trees:,} trees", measure(inference.our_ranking, trees), peer, same
    yield "ranking, the peer with another seed", measure(inference.scikit_ranking, 3), peer, same


JOBS = (optimum, large_optimum, attractors, simulation, ppo, q_learning, shap, normalise, ranking)


def _cell(run: Measured | None) -> str:
    if run is None:
        return "not measured"
    return f"{run.seconds:.3g} s, {run.peak_mb:,.0f} MB" + f" ({run.note})" * bool(run.note)


def main(names: list[str]) -> bool:
    print("| job | pbnflow | peer | ratio | answers |\n|---|---|---|---|---|")
    jobs, all_agree = {job.__name__: job for job in JOBS}, True
    for name in names or jobs:
        for title, ours, peer, agreement in jobs[name]():
            ratio = verdict = ""
            if ours and peer:
                agree, detail = agreement(ours.answer, peer.answer)
                ratio = f"{peer.seconds / ours.seconds:,.1f}x"
                verdict = "DISAGREE: " * (not agree) + detail
                all_agree &= bool(agree)
            print(f"| {title} | {_cell(ours)} | {_cell(peer)} | {ratio} | {verdict} |", flush=True)
    return all_agree


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
