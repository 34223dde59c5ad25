rule explain:
    """Explain a policy with SHAP."""
    input:
        model="results/{analysis}/models/source.bn",
        problem="results/{analysis}/problem.json",
        holds="results/{analysis}/holds.tsv",
        optimal="results/{analysis}/policies/optimal",
        ppo="results/{analysis}/policies/ppo/policy.npz",
    output:
        actions="results/{analysis}/shap_actions.tsv",
        residual="results/{analysis}/shap_residual.tsv",
        trajectory="results/{analysis}/shap_trajectory.tsv",
    log:
        "results/logs/{analysis}/explain.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.solver_memory,
        runtime=needs.solver_minutes(lambda wc: 30),
    params:
        step=plan.step("explain", "explain"),
        seed=plan.seed,
    script:
        "../scripts/step.py"
