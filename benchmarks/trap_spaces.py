"""Fixed points and trap spaces beside mpbn: python -m benchmarks.trap_spaces MODEL.bnet ..."""

import sys
from pathlib import Path

import mpbn

import pbnflow
from benchmarks.measure import best_of

_MOST_INPUTS = 16  # with more, mpbn's search for trap spaces does not end in reasonable time


def compare(path: str) -> None:
    """Both sides are timed from the loaded model, over all values of the inputs."""
    ours, theirs = pbnflow.load(path), mpbn.MPBooleanNetwork(path)
    for node in ours.inputs:
        theirs[node] = node
    jobs = {
        "count fixed points": (lambda: pbnflow.count_fixed_points(ours), theirs.count_fixedpoints)
    }
    if len(ours.inputs) <= _MOST_INPUTS:
        jobs["count trap spaces"] = (
            lambda: pbnflow.count_fixed_points(ours, trap_spaces=True),
            theirs.count_attractors,
        )
        jobs["list trap spaces"] = (
            lambda: len(pbnflow.fixed_points(ours, trap_spaces=True)),
            lambda: len(list(theirs.attractors())),
        )
    for job, sides in jobs.items():
        our_run, their_run = map(best_of, sides)
        if our_run.answer != their_run.answer:
            sys.exit(f"{path}: {job} gives {our_run.answer}, and mpbn {their_run.answer}.")
        times = f"{our_run.seconds:.4f}\t{their_run.seconds:.4f}"
        ratio = their_run.seconds / our_run.seconds
        print(f"{Path(path).stem}\t{job}\t{our_run.answer}\t{times}\t{ratio:.1f}", flush=True)


if __name__ == "__main__":
    print("model\tjob\tfound\tseconds\tmpbn_seconds\tratio")
    for model in sys.argv[1:]:
        compare(model)
