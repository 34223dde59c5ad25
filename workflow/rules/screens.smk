from pbnflow.config.data import Design
from pbnflow.config.screens import QUESTION, Screen

# Changing these leaves each treatment's measurement as it is.
RANKING_SETTINGS = ["screen.jobs", "screen.leaders", "screen.enough"]
PROFILES = {
    "samples": "results/{patients}/samples.tsv",
    "nodes": "results/{patients}/nodes.tsv",
    "settings": "results/{patients}/profiles.tsv",
    "markers": "results/{patients}/markers.tsv",
}


wildcard_constraints:
    screened=plan.any_of(lambda analysis: analysis.screen and not analysis.personalised),
    patients=plan.any_of(lambda analysis: analysis.personalised),


def screen_settings(wildcards):
    return plan.analyses[wildcards[0]].screen or Screen()


def screen_parts(wildcards):
    parts = range(screen_settings(wildcards).jobs)
    return [f"results/{wildcards[0]}/parts/screen_{part}.tsv" for part in parts]


def treatment_given(wildcards):
    response = plan.analyses[wildcards.patients].response
    return response.treatment if response else "none"


def screen_memory(wildcards, input):
    return needs.screen_memory(screen_settings(wildcards), input)


def screen_minutes(wildcards, input):
    return needs.screen_minutes(screen_settings(wildcards), input)


rule screen_part:
    """Measure one job's share of a screen's treatments."""
    input:
        model="results/{screened}/models/source.bn",
    output:
        table="results/{screened}/parts/screen_{part}.tsv",
    log:
        "results/logs/{screened}/screen_{part}.log",
    conda:
        "../../envs/environment.yaml"
    threads: 4
    resources:
        mem_mb=screen_memory,
        runtime=screen_minutes,
    params:
        step=plan.step("screen_part", "screen", *QUESTION, without=RANKING_SETTINGS),
        jobs=lambda wc: screen_settings(wc).jobs,
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule screen:
    """Rank a screen's treatments, and follow up its leaders."""
    input:
        model="results/{screened}/models/source.bn",
        parts=screen_parts,
    output:
        table="results/{screened}/screen.tsv",
        leaders="results/{screened}/screen_leaders.tsv",
        protocol="results/{screened}/screen.json",
    log:
        "results/logs/{screened}/screen.log",
    wildcard_constraints:
        screened=plan.any_of(lambda analysis: analysis.screen and analysis.steered),
    conda:
        "../../envs/environment.yaml"
    threads: 4
    resources:
        mem_mb=screen_memory,
        runtime=screen_minutes,
    params:
        step=plan.step("screen", "screen", *QUESTION),
        seed=plan.seed,
    script:
        "../scripts/step.py"


# With a read-out and no target there is no control problem, so the screen gives the verdict.
use rule screen as screen_verdict with:
    output:
        table="results/{screened}/screen.tsv",
        leaders="results/{screened}/screen_leaders.tsv",
        protocol="results/{screened}/screen.json",
        summary="results/{screened}/summary.json",
    wildcard_constraints:
        screened=plan.any_of(lambda analysis: not (analysis.steered or analysis.personalised)),


rule profiles:
    """Match the samples' data to a model's nodes. Local, as IDs may need a download."""
    input:
        unpack(lambda wc: plan.tables(wc.patients)),
        model="results/{patients}/models/source.bn",
    output:
        **PROFILES,
        responses="results/{patients}/parts/responses.tsv",
        notes="results/{patients}/notes/profiles.txt",
    log:
        "results/logs/{patients}/profiles.log",
    priority: 50
    localrule: True
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step(
            "profiles", Design, "counts", "samples", "mutations", "node_genes", "response"
        ),
        downloads=plan.downloads,
    script:
        "../scripts/step.py"


rule patients_part:
    """Screen the models of one job's share of the samples."""
    input:
        **PROFILES,
        model="results/{patients}/models/source.bn",
    output:
        table="results/{patients}/parts/screen_{part}.tsv",
    log:
        "results/logs/{patients}/screen_{part}.log",
    conda:
        "../../envs/environment.yaml"
    threads: 8
    resources:
        mem_mb=screen_memory,
        runtime=screen_minutes,
    params:
        step=plan.step("patients_part", "screen", *QUESTION, without=RANKING_SETTINGS),
        jobs=lambda wc: screen_settings(wc).jobs,
        given=treatment_given,
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule patients:
    """Rank the holds for each sample and the cohort, and check the model against the data."""
    input:
        **PROFILES,
        model="results/{patients}/models/source.bn",
        responses="results/{patients}/parts/responses.tsv",
        parts=screen_parts,
    output:
        patients="results/{patients}/patients.tsv",
        best="results/{patients}/patient_holds.tsv",
        holds="results/{patients}/cohort_holds.tsv",
        agreement="results/{patients}/agreement.tsv",
        responses="results/{patients}/responses.tsv",
        protocol="results/{patients}/screen.json",
        summary="results/{patients}/summary.json",
    log:
        "results/logs/{patients}/patients.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("patients", "screen", "cohorts", "labels", "model", *QUESTION),
        given=treatment_given,
        seed=plan.seed,
    script:
        "../scripts/step.py"
