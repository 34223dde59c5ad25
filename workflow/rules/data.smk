rule simulate:
    """Simulate two cohorts from a planted network."""
    output:
        counts="results/{study}/simulated/counts.tsv",
        samples="results/{study}/simulated/samples.tsv",
        candidates="results/{study}/simulated/candidates.txt",
        truth="results/{study}/simulated/truth.bn",
        states="results/{study}/simulated/states.tsv",
    log:
        "results/logs/{study}/simulate.log",
    benchmark:
        "results/logs/{study}/simulate.benchmark.tsv"
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=lambda wc: needs.simulation_memory(plan.analyses[wc.study].simulate),
        runtime=10,
    params:
        code=fingerprint("simulate"),
        seed=plan.seed,
        settings=plan.settings("simulate"),
    script:
        "../scripts/simulate.py"


rule cohorts:
    """Join counts and sample sheet. Local, as gene IDs may need NCBI's annotation."""
    input:
        unpack(lambda wc: plan.tables(wc.study)),
    output:
        counts="results/{study}/counts.npz",
        samples="results/{study}/samples.tsv",
        notes="results/{study}/notes/cohorts.txt",
    log:
        "results/logs/{study}/cohorts.log",
    benchmark:
        "results/logs/{study}/cohorts.benchmark.tsv"
    priority: 50
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        code=fingerprint("cohorts"),
        downloads=plan.downloads,
        settings=plan.settings(*DESIGN, "values", "translate_ids"),
    script:
        "../scripts/cohorts.py"


rule prior:
    """Read the candidate genes and known edges. Local, as KGML needs NCBI's annotation."""
    input:
        counts="results/{study}/counts.npz",
        priors=lambda wc: plan.priors(wc.study),
    output:
        genes="results/{study}/prior/genes.tsv",
        edges="results/{study}/prior/edges.tsv",
        notes="results/{study}/notes/prior.txt",
    log:
        "results/logs/{study}/prior.log",
    benchmark:
        "results/logs/{study}/prior.benchmark.tsv"
    priority: 50
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        code=fingerprint("prior"),
        downloads=plan.downloads,
    script:
        "../scripts/prior.py"
