from pbnflow.config.control import Control


rule learn:
    """Run a share of an experiment's repetitions."""
    input:
        model=lambda wc: plan.given_model(wc.experiment),
        earlier=earlier_table,
    output:
        runs="results/reachability/{experiment}/parts/{part}/runs.tsv",
        curves="results/reachability/{experiment}/parts/{part}/curves.tsv",
        table="results/reachability/{experiment}/parts/{part}/q_table.npz",
    log:
        "results/logs/reachability/{experiment}/learn_{part}.log",
    conda:
        "../../envs/environment.yaml"
    threads: lambda wc: 1 + len(repetitions(wc).numbers(wc.part)) // 16
    resources:
        mem_mb=lambda wc, threads: 1500
        + 3 * threads * plan.experiments[wc.experiment].q_learning.memory_mb,
        runtime=lambda wc: needs.learning_minutes(
            plan.experiments[wc.experiment], len(repetitions(wc).numbers(wc.part))
        ),
    params:
        step=plan.step("learn", Control, "model", "q_learning", "transfer", "least_visits"),
        seed=plan.seed,
        numbers=lambda wc: repetitions(wc).numbers(wc.part),
    script:
        "../scripts/step.py"


rule sum_up:
    """Gather an experiment's repetitions."""
    input:
        model=lambda wc: plan.given_model(wc.experiment),
        runs=of_parts("runs.tsv"),
        curves=of_parts("curves.tsv"),
        tables=of_parts("q_table.npz"),
    output:
        summary="results/reachability/{experiment}/summary.tsv",
        runs="results/reachability/{experiment}/runs.tsv",
        curves="results/reachability/{experiment}/curves.tsv",
        contrasts="results/reachability/{experiment}/contrasts.tsv",
        horizons="results/reachability/{experiment}/horizons.tsv",
        path="results/reachability/{experiment}/path.tsv",
        table="results/reachability/{experiment}/q_table.npz",
        policy="results/reachability/{experiment}/policy.npz",
        notes="results/reachability/{experiment}/notes.txt",
    log:
        "results/logs/reachability/{experiment}/sum_up.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("sum_up", Control, "model"),
        seed=plan.seed,
    script:
        "../scripts/step.py"
