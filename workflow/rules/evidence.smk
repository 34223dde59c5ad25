from pbnflow.config.control import Control
from pbnflow.config.data import Design

SAVED_FIT = dict(
    dataset=rules.dataset.output.dataset,
    prior_edges=rules.dataset.output.prior_edges,
    core_values=FIT["core_values"],
    ranking=FIT["ranking"],
)
JUDGING = Control, "binarisation", "rules", "priming", "evidence.holds"
WORDING = "labels", "cohorts", "model", "genes.candidates"


rule held_out:
    """Score the rules on held-out subjects."""
    input:
        **SAVED_FIT,
        prior_genes=rules.dataset.output.prior_genes,
    output:
        rule_fit="results/{study}/rule_fit.tsv",
    log:
        "results/logs/{study}/held_out.log",
    priority: 40
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=fitting_minutes,
    params:
        step=plan.step("held_out", *FITTING, "evidence.folds", "evidence.choose_in_folds"),
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule resample:
    """Try the leading holds on a share of the plausible networks."""
    input:
        **SAVED_FIT,
        target=FIT["target"],
        links=FIT["links"],
    output:
        gains="results/{study}/resamples/{part}/gains.tsv",
        edges="results/{study}/resamples/{part}/edges.tsv",
        control="results/{study}/resamples/{part}/control.tsv",
    log:
        "results/logs/{study}/resample_{part}.log",
    priority: 40
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=resampling_minutes,
    params:
        step=plan.step("resample", *JUDGING),
        seed=plan.seed,
        numbers=lambda wc: resample_shares(wc).numbers(wc.part),
    script:
        "../scripts/step.py"


rule validate:
    """Apply the finished model to other cohorts. Local, as their IDs may need a download."""
    input:
        unpack(lambda wc: plan.models(wc.analysis)),
        target=target_if_fitted,
        others=other_samples,
    output:
        scores="results/{analysis}/validation.tsv",
        notes="results/{analysis}/notes/validate.txt",
    log:
        "results/logs/{analysis}/validate.log",
    priority: 40
    localrule: True
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("validate", Design, "validate_on", "target", "evidence.confidence"),
        downloads=plan.downloads,
    script:
        "../scripts/step.py"


rule verdict:
    """Say what the data support, and what a laboratory would measure."""
    input:
        unpack(resampled),
        **SAVED_FIT,
        target=FIT["target"],
        links=FIT["links"],
        rule_fit=rules.held_out.output.rule_fit,
        validation=validation_if_any,
    output:
        summary="results/{study}/summary.json",
        interventions="results/{study}/interventions.tsv",
        frequencies="results/{study}/edge_frequencies.tsv",
        control="results/{study}/control_resamples.tsv",
        predictions="results/{study}/predictions.tsv",
        next_experiments="results/{study}/next_experiments.tsv",
    log:
        "results/logs/{study}/verdict.log",
    priority: 50
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=3000,
        runtime=20,
    params:
        step=plan.step("verdict", *JUDGING, *WORDING, "evidence", without=["evidence.jobs"]),
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule recovery:
    """Hold what was inferred from simulated counts against the planted truth."""
    input:
        dataset=rules.dataset.output.dataset,
        model=FIT["source"],
        target=FIT["target"],
        truth=rules.simulate_counts.output.truth,
        states=rules.simulate_counts.output.states,
        summary=rules.verdict.output.summary,
    output:
        rules="results/{study}/recovery.tsv",
        gains="results/{study}/recovery.json",
    log:
        "results/logs/{study}/recovery.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=3000,
        runtime=20,
    params:
        step=plan.step("recovery", Control, "priming"),
    script:
        "../scripts/step.py"
