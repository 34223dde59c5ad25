"""From observations to a posterior over networks."""

import pandas as pd

from pbnflow.config.learning import Rules
from pbnflow.errors import InputError
from pbnflow.inference.kinetics.sampling import sample_kinetics
from pbnflow.inference.known_edges import known_edges
from pbnflow.inference.observations import Observations
from pbnflow.inference.posterior import Posterior
from pbnflow.inference.rules_averaged import average_models
from pbnflow.inference.rules_best import fit_best_functions
from pbnflow.inference.scale import Scale


def learn(
    observations: Observations,
    scale: Scale,
    settings: Rules,
    prior: pd.DataFrame | None = None,
    ranking: pd.DataFrame | None = None,
    seed: int = 0,
) -> Posterior:
    """Fit one cohort. `prior` lists edges: regulator, gene, sign and directed.

    `best_functions` needs a `ranking`: the weight of each regulator (row) on each gene.
    """
    if not len(observations):
        raise InputError("time: no sample follows another, so there is no change to learn from.")
    known = known_edges(prior, observations, settings)
    if settings.method == "penalised":
        learner = sample_kinetics if observations.longest_series else average_models
        return learner(observations, scale, settings, known, seed)
    if ranking is None:
        raise ValueError("best_functions needs a ranking of the regulators")
    return fit_best_functions(observations, scale, settings, known, ranking)
