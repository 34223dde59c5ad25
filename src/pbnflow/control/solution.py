"""The optimum beside doing nothing."""

from dataclasses import asdict, dataclass
from typing import Any

from pbnflow.control.evaluation import Evaluation, evaluate
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.policy import NoAction, TablePolicy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.question import Question
from pbnflow.errors import TooLargeError


@dataclass(frozen=True)
class Solution:
    """`optimal` and `policy` are None where no exact method fits; `notes` then says why."""

    optimal: Evaluation | None
    uncontrolled: Evaluation
    policy: TablePolicy | None
    notes: list[str]

    @property
    def question(self) -> Question:
        return self.uncontrolled.question

    def _scores(self) -> list[str]:
        optimal = self.optimal or "not computed"
        return [f"optimal:      {optimal}", f"uncontrolled: {self.uncontrolled}"]

    def __str__(self) -> str:
        return "\n".join([*self._scores(), f"question:     {self.question}", *self.notes])

    def __repr__(self) -> str:
        """The default scheme and outcome go without saying."""
        if (self.question.updates, self.question.outcome) != ("synchronous", "first_hit"):
            return str(self)
        return "\n".join([*self._scores(), *self.notes])

    def figures(self) -> dict[str, Any]:
        best, free = self.optimal, self.uncontrolled
        return {
            "optimal": best and best.success,
            "uncontrolled": free.success,
            "uncontrolled_interval": [free.low, free.high],
            "steps": best and best.steps,
            "interventions": best and best.interventions,
            "reward": best and best.reward,
            "method": (best or free).method,
            **asdict(self.question),
            "notes": self.notes,
        }


def solve(problem: ControlProblem, seed: int = 0) -> Solution:
    """The best policy and its exact value. `seed` matters only where that is out of reach."""
    uncontrolled, notes = evaluate(problem, NoAction(problem), seed=seed), problem.notes
    try:
        policy = optimise(problem).policy
    except TooLargeError as error:
        return Solution(None, uncontrolled, None, [*notes, str(error)])
    optimal = evaluate(problem, policy)
    if optimal.success == 0 and problem.settings.objective == "success":
        notes.append(f"No actions reach the target within {problem.horizon} step(s).")
    return Solution(optimal, uncontrolled, policy, notes)
