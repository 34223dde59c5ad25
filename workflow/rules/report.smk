from pbnflow.config.analysis import Analysis
from pbnflow.files import BUNDLE

PAGES = [*plan.analyses, "reachability"] if plan.experiments else list(plan.analyses)
VALIDATED = [name for name, analysis in plan.analyses.items() if analysis.validate_on]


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
