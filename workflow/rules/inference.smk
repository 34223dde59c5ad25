# What the choice of genes and the rules depend on: their own settings, and all that name a gene.
FITTING = (
    *("genes", "normalisation", "ranking", "binarisation", "rules"),
    *("target", "avoid", "hold", "start", "actions.genes"),
    *("phenotypes", "explain.genes", "explain.primings"),
)
FIT = dict(
    expression="results/{study}/expression.tsv",
    tests="results/{study}/differential.tsv",
    pca="results/{study}/pca.tsv",
    ranking="results/{study}/ranking.tsv",
    genes="results/{study}/genes.tsv",
    core_network="results/{study}/core_network.tsv",
    core_values="results/{study}/core_values.tsv",
    thresholds="results/{study}/thresholds.tsv",
    levels="results/{study}/levels.tsv",
    bits="results/{study}/bits.tsv",
    starts="results/{study}/starts.tsv",
    edges="results/{study}/edge_probabilities.tsv",
    links="results/{study}/links.tsv",
    target="results/{study}/target.json",
    source="results/{study}/models/source.bn",
    notes="results/{study}/notes/fit.txt",
)


rule fit:
    """Choose the genes, fit the network, and find the target and the links that the data show."""
    input:
        dataset=rules.dataset.output.dataset,
        prior_genes=rules.dataset.output.prior_genes,
        prior_edges=rules.dataset.output.prior_edges,
    output:
        **FIT,
    log:
        "results/logs/{study}/fit.log",
    wildcard_constraints:
        study=plan.any_of(lambda analysis: not (analysis.model or analysis.cohorts)),
    priority: 50
    conda:
        "../../envs/environment.yaml"
    threads: lambda wc: 1 + plan.analyses[wc.study].genes.candidates // 150
    resources:
        mem_mb=needs.table_memory,
        runtime=fitting_minutes,
    params:
        step=plan.step("fit", *FITTING),
        seed=plan.seed,
    script:
        "../scripts/step.py"


use rule fit as fit_cohorts with:
    output:
        **FIT,
        reference="results/{study}/models/reference.bn",
    wildcard_constraints:
        study=plan.any_of(lambda analysis: analysis.cohorts and not analysis.model),
