"""The learners, run on plain arrays of levels."""

import numpy as np
import pandas as pd

from pbnflow.config.learning import Binarisation, Rules
from pbnflow.inference.learning import learn
from pbnflow.inference.observations import observe
from pbnflow.inference.scale import fit_scale

GENES = list("abcdefgh")


def learned(levels, times=(0, 1), timing="visits", prior=None, held="", **rules):
    """`levels` are by time, subject and gene."""
    levels = np.asarray(levels, float)
    _, subjects, genes = levels.shape
    table = pd.DataFrame(np.vstack(levels).T, GENES[:genes])
    samples = pd.DataFrame(
        {
            "subject": [f"p{number:03}" for number in range(subjects)] * len(times),
            "time": np.repeat(times, subjects),
        }
    ).assign(cohort="source", treatment="", held=held)
    scale = fit_scale(table, Binarisation(), "levels")
    ranking = pd.DataFrame(1.0, table.index, table.index)
    seen = observe(table, samples, timing, followed=True, time_unit="hours")
    return learn(seen, scale, Rules(**rules), prior, ranking)


def probability(posterior, regulator, gene):
    return posterior.edges.set_index(["regulator", "gene"]).probability[regulator, gene]
