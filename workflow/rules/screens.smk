from pbnflow.config.data import Design
from pbnflow.config.screens import QUESTION
from pbnflow.jobs.screen_plan import ScreenPlan

screens = ScreenPlan(plan.analyses)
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
        mem_mb=screens.memory,
        runtime=screens.minutes,
    params:
        step=plan.step("screen_part", "screen", *QUESTION, without=RANKING_SETTINGS),
        jobs=screens.jobs,
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule screen:
    """Rank a screen's treatments, and follow up its leaders."""
    input:
        model="results/{screened}/models/source.bn",
        parts=screens.parts,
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
        mem_mb=screens.memory,
        runtime=screens.minutes,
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
        mem_mb=screens.memory,
        runtime=screens.minutes,
    params:
        step=plan.step("patients_part", "screen", *QUESTION, without=RANKING_SETTINGS),
        jobs=screens.jobs,
        given=screens.given,
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule patients:
    """Rank the holds for each sample and the cohort, and check the model against the data."""
    input:
        **PROFILES,
        model="results/{patients}/models/source.bn",
        responses="results/{patients}/parts/responses.tsv",
        parts=screens.parts,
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
        given=screens.given,
        seed=plan.seed,
    script:
        "../scripts/step.py"
