from pbnflow.config.control import Control

STEERED_MODELS = plan.any_of(lambda analysis: analysis.model and analysis.steered)


rule pose_study:
    """Pose the control problem of an inferred network."""
    input:
        model="results/{study}/models/source.bn",
        target="results/{study}/target.json",
        starts="results/{study}/starts.tsv",
    output:
        problem="results/{study}/problem.json",
        notes="results/{study}/notes/problem.txt",
    log:
        "results/logs/{study}/pose.log",
    priority: 50
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("pose_study", Control),
    script:
        "../scripts/step.py"


rule pose_model:
    """Pose the control problem of a given model."""
    input:
        model="results/{given}/models/source.bn",
    output:
        problem="results/{given}/problem.json",
        target="results/{given}/target.json",
        notes="results/{given}/notes/problem.txt",
    log:
        "results/logs/{given}/pose.log",
    wildcard_constraints:
        given=STEERED_MODELS,
    priority: 50
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.table_memory,
        runtime=needs.table_minutes,
    params:
        step=plan.step("pose_model", Control),
    script:
        "../scripts/step.py"


rule holds:
    """Hold each gene, and the best pairs, briefly or throughout, beside a sham."""
    input:
        model="results/{analysis}/models/source.bn",
        problem="results/{analysis}/problem.json",
    output:
        holds="results/{analysis}/holds.tsv",
        best_curves="results/{analysis}/hold_curves.tsv",
        single_curves="results/{analysis}/priming_curves.tsv",
        notes="results/{analysis}/notes/holds.txt",
    log:
        "results/logs/{analysis}/holds.log",
    priority: 50
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.solver_memory,
        runtime=needs.solver_minutes(lambda wc: 100),
    params:
        step=plan.step("holds", "priming"),
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule model_verdict:
    """Name a given model's best hold, and say what its effect rests on."""
    input:
        model="results/{given}/models/source.bn",
        problem="results/{given}/problem.json",
        holds="results/{given}/holds.tsv",
    output:
        summary="results/{given}/summary.json",
    log:
        "results/logs/{given}/model_verdict.log",
    wildcard_constraints:
        given=STEERED_MODELS,
    priority: 50
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.solver_memory,
        runtime=needs.solver_minutes(lambda wc: 100),
    params:
        step=plan.step("model_verdict", "priming"),
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule solve:
    """Find the optimal policy and a Q-table, or say why either does not fit."""
    input:
        model="results/{analysis}/models/source.bn",
        problem="results/{analysis}/problem.json",
    output:
        optimal=directory("results/{analysis}/policies/optimal"),
        q_learning=directory("results/{analysis}/policies/q_learning"),
    log:
        "results/logs/{analysis}/solve.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=lambda wc, input: max(
            needs.solver_memory(wc, input),
            1000 + 3 * plan.analyses[wc.analysis].q_learning.memory_mb,
        ),
        runtime=needs.solver_minutes(
            lambda wc: 1 + plan.analyses[wc.analysis].q_learning.episodes / 10_000
        ),
    params:
        step=plan.step("solve", "q_learning"),
        seed=plan.seed,
    script:
        "../scripts/step.py"


rule ppo:
    """Train one PPO agent."""
    input:
        model="results/{analysis}/models/source.bn",
        problem="results/{analysis}/problem.json",
    output:
        policy="results/{analysis}/policies/{agent}/policy.npz",
        curve="results/{analysis}/policies/{agent}/curve.tsv",
    log:
        "results/logs/{analysis}/ppo_{agent}.log",
    priority: 20
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.solver_memory,
        runtime=needs.solver_minutes(lambda wc: plan.analyses[wc.analysis].ppo.steps / 4000),
    params:
        step=plan.step("ppo", "ppo", without=["ppo.seeds"]),
        seed=lambda wc: plan.seed + 1000 * agents(wc.analysis).index(wc.agent),
    script:
        "../scripts/step.py"


rule compare:
    """Score every policy beside no action, and after each hold."""
    input:
        model="results/{analysis}/models/source.bn",
        problem="results/{analysis}/problem.json",
        holds="results/{analysis}/holds.tsv",
        optimal="results/{analysis}/policies/optimal",
        q_learning="results/{analysis}/policies/q_learning",
        agents=of_agents("policy.npz"),
        curves=of_agents("curve.tsv"),
    output:
        policies="results/{analysis}/policies.tsv",
        actions="results/{analysis}/actions.tsv",
        protocols="results/{analysis}/protocols.tsv",
        curves="results/{analysis}/learning_curves.tsv",
        singles="results/{analysis}/priming.tsv",
        pairs="results/{analysis}/priming_pairs.tsv",
        notes="results/{analysis}/notes/policies.txt",
    log:
        "results/logs/{analysis}/compare.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=needs.solver_memory,
        runtime=needs.solver_minutes(lambda wc: 100 + 5 * plan.analyses[wc.analysis].ppo.seeds),
    params:
        step=plan.step("compare", "priming"),
        seed=plan.seed,
    script:
        "../scripts/step.py"
