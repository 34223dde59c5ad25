rule import_model:
    """Bring a given model into BoolNet's format."""
    input:
        model=lambda wc: plan.given_model(wc.given, wc.cohort),
    output:
        model="results/{given}/models/{cohort}.bn",
    log:
        "results/logs/{given}/import_model_{cohort}.log",
    priority: 50
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("import_model", "model", "reference_model"),
    script:
        "../scripts/step.py"


rule dynamics:
    """List each network's edges, rules, attractors and long-run phenotypes."""
    input:
        unpack(lambda wc: plan.models(wc.analysis)),
        target=target_if_fitted,
    output:
        attractors="results/{analysis}/attractors.tsv",
        traps="results/{analysis}/traps.tsv",
        long_run="results/{analysis}/long_run.tsv",
        edges="results/{analysis}/edges.tsv",
        influence="results/{analysis}/influence.tsv",
        shift="results/{analysis}/influence_shift.tsv",
        rules="results/{analysis}/rules.tsv",
        logic="results/{analysis}/logic.tsv",
        notes="results/{analysis}/notes/attractors.txt",
    log:
        "results/logs/{analysis}/dynamics.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=lambda wc, input: 1500 + needs.table_memory(wc, input),
        runtime=lambda wc: 20 + plan.analyses[wc.analysis].attractors.networks // 1_000_000,
    params:
        step=plan.step("dynamics", "attractors", "phenotypes", "target", "hold", "updates", "noise"),
        seed=plan.seed,
        labels=lambda wc: plan.analyses[wc.analysis].cohort_labels,
    script:
        "../scripts/step.py"
