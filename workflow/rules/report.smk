from pbnflow.config.workflow import Analysis
from pbnflow.files import BUNDLE

PAGES = [*plan.analyses, "reachability"] if plan.experiments else list(plan.analyses)
VALIDATED = [name for name, analysis in plan.analyses.items() if analysis.validate_on]
OF_EVERY_NETWORK = """
    summary.json edges.tsv logic.tsv rules.tsv influence.tsv influence_shift.tsv
    attractors.tsv traps.tsv long_run.tsv notes/attractors.txt
"""
OF_CONTROL = """
    problem.json notes/problem.txt holds.tsv hold_curves.tsv notes/holds.txt priming.tsv
    policies.tsv protocols.tsv actions.tsv learning_curves.tsv notes/policies.txt
    shap_actions.tsv shap_residual.tsv shap_trajectory.tsv
"""
OF_A_FIT = """
    samples.tsv notes/data.txt pca.tsv genes.tsv core_values.tsv thresholds.tsv notes/fit.txt
    target.json links.tsv edge_probabilities.tsv edge_frequencies.tsv rule_fit.tsv
    interventions.tsv control_resamples.tsv predictions.tsv next_experiments.tsv
"""
OF_PATIENTS = """
    summary.json screen.json samples.tsv nodes.tsv notes/profiles.txt patients.tsv
    patient_holds.tsv cohort_holds.tsv agreement.tsv responses.tsv
"""


def reported_files(name):
    """Every file that an analysis's page is drawn from."""
    analysis = plan.analyses[name]
    applies = {
        OF_EVERY_NETWORK: not analysis.personalised,
        OF_PATIENTS: analysis.personalised,
        "screen.tsv screen_leaders.tsv screen.json": analysis.screen and not analysis.personalised,
        OF_CONTROL: analysis.steered,
        OF_A_FIT: not analysis.model,
        "recovery.tsv recovery.json": analysis.simulate,
        "validation.tsv notes/validate.txt": analysis.validate_on,
    }
    files = " ".join(group for group, wanted in applies.items() if wanted).split()
    return [f"results/{name}/{file}" for file in files]


# Snakemake deletes a directory() output whole, and users keep files of their own in figures/.
# So its report takes the figures from copies, in .gallery/.
rule analysis_report:
    """Draw an analysis's figures and its page."""
    input:
        tables=lambda wc: reported_files(wc.analysis),
        sources=lambda wc: plan.inputs(wc.analysis),
    output:
        page=report(
            "results/{analysis}/report.html",
            caption="../report/page.rst",
            category="{analysis}",
            labels={"item": "report"},
        ),
        gallery=report(
            directory("results/{analysis}/.gallery"),
            patterns=["{figure}.svg"],
            caption="../report/figure.rst",
            category="{analysis}",
            labels={"item": "{figure}"},
        ),
        captions="results/{analysis}/figures/captions.tsv",
        entry="results/{analysis}/.entry.json",
    log:
        "results/logs/{analysis}/analysis_report.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("analysis_report", Analysis),
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule reachability_report:
    """Gather the experiments, and draw their figures and their page."""
    input:
        summaries=expand(rules.sum_up.output.summary, experiment=plan.experiments),
        tables=expand(rules.sum_up.output, experiment=plan.experiments),
    output:
        summary="results/reachability/summary.tsv",
        page=report(
            "results/reachability/report.html",
            caption="../report/page.rst",
            category="reachability",
            labels={"item": "report"},
        ),
        gallery=report(
            directory("results/reachability/.gallery"),
            patterns=["{figure}.svg"],
            caption="../report/figure.rst",
            category="reachability",
            labels={"item": "{figure}"},
        ),
        captions="results/reachability/figures/captions.tsv",
        entry="results/reachability/.entry.json",
    log:
        "results/logs/reachability_report.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("reachability_report"),
    script:
        "../scripts/step.py"


rule reproduction:
    """Set the papers' claims beside our results."""
    input:
        claims=BUNDLE / "resources" / "claims.tsv",
        tables=[path for name in plan.analyses for path in reported_files(name)],
        experiments=expand(rules.sum_up.output, experiment=plan.experiments),
    output:
        table=report(
            "results/reproduction.tsv",
            caption="../report/reproduction.rst",
            category="reproduction",
            labels={"item": "claims"},
        ),
    log:
        "results/logs/reproduction.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("reproduction"),
        names=plan.names,
    script:
        "../scripts/step.py"


rule index:
    """Link the pages."""
    input:
        entries=expand("results/{name}/.entry.json", name=PAGES),
        pages=expand("results/{name}/report.html", name=PAGES),
        captions=expand("results/{name}/figures/captions.tsv", name=PAGES),
        reproduction=rules.reproduction.output if plan.config.reproduction else [],
        validations=expand("results/{name}/validation.tsv", name=VALIDATED),
    output:
        page="results/index.html",
    log:
        "results/logs/index.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("index"),
    script:
        "../scripts/step.py"
