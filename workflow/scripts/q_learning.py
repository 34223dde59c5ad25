from pathlib import Path

from pbnflow.config.control import QLearning
from pbnflow.control.qlearning.learner import learn
from pbnflow.control.storage import save_policy, save_q_table
from pbnflow.jobs.context import job
from pbnflow.jobs.saved import POLICY, excused, load_problem

input, output, params = snakemake.input, snakemake.output, snakemake.params
settings = snakemake.params.settings
with job(snakemake) as running, excused(output[0], running):
    learner = learn(load_problem(input), QLearning(**settings["q_learning"]), params.seed)
    save_policy(learner.table.policy(), Path(output[0], POLICY))
    save_q_table(learner.table, Path(output[0], "q_table.npz"))
    if learner.episodes < learner.settings.episodes:
        running.say(f"The table reached q_learning.memory_mb after {learner.episodes:,} episodes.")
