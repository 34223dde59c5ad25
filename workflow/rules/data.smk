from pbnflow.config.data import Design


rule simulate_counts:
    """Simulate two cohorts from a planted network."""
    output:
        counts="results/{study}/simulated/counts.tsv",
        samples="results/{study}/simulated/samples.tsv",
        candidates="results/{study}/simulated/candidates.txt",
        truth="results/{study}/simulated/truth.bn",
        states="results/{study}/simulated/states.tsv",
    log:
        "results/logs/{study}/simulate_counts.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=lambda wc: needs.simulation_memory(plan.analyses[wc.study].simulate),
        runtime=10,
    params:
        step=plan.step("simulate_counts", "simulate"),
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule dataset:
    """Read and check the table, sample sheet and prior. Local, as IDs may need a download."""
    input:
        unpack(lambda wc: plan.tables(wc.study)),
        priors=lambda wc: plan.priors(wc.study),
    output:
        dataset="results/{study}/counts.npz",
        samples="results/{study}/samples.tsv",
        prior_genes="results/{study}/prior/genes.tsv",
        prior_edges="results/{study}/prior/edges.tsv",
        notes="results/{study}/notes/data.txt",
    log:
        "results/logs/{study}/dataset.log",
    priority: 50
    localrule: True
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("dataset", Design, "counts", "samples", "genes.prior", "genes.sets"),
        downloads=plan.downloads,
    script:
        "../scripts/step.py"
