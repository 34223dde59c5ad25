# The rules' inputs and resources, where they depend on an analysis's settings.
from pbnflow.jobs.shares import Shares


def fitting_minutes(wildcards, input):
    trees = plan.analyses[wildcards.study].ranking.trees
    return needs.table_minutes(wildcards, input) * (1 + trees // 100)


def resample_shares(wildcards):
    evidence = plan.analyses[wildcards.study].evidence
    return Shares(evidence.resamples, evidence.jobs)


def resampled(wildcards):
    parts = resample_shares(wildcards).parts
    outputs = rules.resample.output.items()
    return {name: expand(path, study=wildcards.study, part=parts) for name, path in outputs}


def resampling_minutes(wildcards):
    genes = plan.analyses[wildcards.study].genes.top
    return 5 + genes * len(resample_shares(wildcards).numbers(wildcards.part)) // 500


def validation_if_any(wildcards):
    has_others = plan.analyses[wildcards.study].validate_on
    return [f"results/{wildcards.study}/validation.tsv"] if has_others else []


def other_samples(wildcards):
    others = plan.analyses[wildcards.analysis].validate_on.values()
    return [path for other in others for path in (other.counts, other.samples) if path]


def target_if_fitted(wildcards):
    is_given = plan.analyses[wildcards.analysis].model
    return [] if is_given else f"results/{wildcards.analysis}/target.json"


def agents(analysis):
    """PPO's policies; the first has no number."""
    return ["ppo", *(f"ppo_{k}" for k in range(2, plan.analyses[analysis].ppo.seeds + 1))]


def of_agents(file):
    return lambda wc: [f"results/{wc.analysis}/policies/{a}/{file}" for a in agents(wc.analysis)]


def repetitions(wildcards):
    experiment = plan.experiments[wildcards.experiment]
    return Shares(experiment.repetitions, experiment.jobs)


def of_parts(file):
    return lambda wc: [
        f"results/reachability/{wc.experiment}/parts/{part}/{file}"
        for part in repetitions(wc).parts
    ]


def earlier_table(wildcards):
    transfer = plan.experiments[wildcards.experiment].transfer
    return [transfer.from_table] if transfer and transfer.from_table else []
