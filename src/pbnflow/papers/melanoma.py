"""Our value for each claim of the melanoma paper, read from one analysis's tables.

Each method is a `measure` of resources/claims.tsv, which also gives its arguments. A gene or an
action that the analysis lacks raises LookupError.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from pbnflow.files import read_json
from pbnflow.network.expression import to_text
from pbnflow.network.minimise import simplified
from pbnflow.network.parser import parse_expression
from pbnflow.tables import read_table

Measured = tuple[float | str | bool | None, str]  # our value if there is one, and a remark
_TIED, _LASTING, _EPISODES = 0.005, 0.05, 10_000


class MelanomaMeasures:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _rows(self, name: str, **where: object) -> pd.DataFrame:
        table = read_table(self._folder / f"{name}.tsv")
        for column, value in where.items():
            table = table[table[column] == value]
        if table.empty:
            raise LookupError(where)
        return table

    def samples(self, cohort: str) -> Measured:
        return self._rows("samples", cohort=cohort).left_out.isna().sum(), ""

    def shared_genes(self, *genes: str) -> Measured:
        ours = set(self._rows("genes", selected=True).gene)
        new = " ".join(sorted(ours - set(genes)))
        return len(ours & set(genes)), f"of {len(ours)} selected; new: {new}"

    def attractors(self, cohort: str) -> Measured:
        states = self._rows("attractors", cohort=cohort).states
        return (f"over {len(states) - 1}" if "other" in set(states) else len(states)), ""

    def top_probability(self, cohort: str) -> Measured:
        return self._rows("attractors", cohort=cohort).probability.max(), ""

    def tied_at_top(self, cohort: str) -> Measured:
        probability = self._rows("attractors", cohort=cohort).probability
        traps = self._rows("traps", cohort=cohort)
        remark = (
            f"the stochastic network has {traps.of.iloc[0]} attractor(s), the first of "
            f"{traps.length.iloc[0]} states"
        )
        return (probability > probability.max() - _TIED).sum(), remark

    def has_phenotype(self, *words: str) -> Measured:
        count = (self._rows("attractors").phenotype == " ".join(words)).sum()
        return count > 0, f"in {count} attractor(s)"

    def influence_gainer(self, rank: str, gene: str) -> Measured:
        table = self._rows("influence_shift").set_index("gene")
        gainers, row = table["shift"].sort_values(ascending=False).index, table.loc[gene]
        return gainers[int(rank) - 1], f"{gene}: {row.reference:.2f} to {row.source:.2f}"

    def rule_weight(self, gene: str, *regulators: str) -> Measured:
        rules = self._rows("rules", cohort="source", gene=gene)
        forms = rules.rule.map(
            lambda text: set(to_text(simplified(parse_expression(text))).split(" & "))
        )
        certainty = self._rows("logic", cohort="source", gene=gene).certainty.iloc[0]
        weight = rules.probability[forms == set(regulators)].sum()
        return weight, f"its likelier value comes up {certainty:.0%} of the time"

    def agent_success(self) -> Measured:
        policies = self._rows("policies").set_index("policy")
        success, window = policies.success, f"in steps 1 to {policies.last_step.ppo}"
        remark = f"{window}; optimal {success.optimal:.4f}; no action {success.uncontrolled:.4f}"
        return success.ppo, remark

    def _flips(self) -> pd.Series:
        uses = self._rows("actions", policy="ppo").set_index("action").uses
        return uses.drop("none", errors="ignore")

    def favourite_action(self, rank: str) -> Measured:
        remark = "many policies reach the optimum, so this varies with the seed"
        return self._flips().sort_values(ascending=False).index[int(rank) - 1], remark

    def flips(self, gene: str) -> Measured:
        self._rows("influence", gene=gene)
        return round(_EPISODES * self._flips().get(f"flip {gene}", 0)), ""

    def _curve(self, gene: str, follow_up: str = "uncontrolled") -> pd.DataFrame:
        return self._rows("priming", gene=gene, value=0, follow_up=follow_up).set_index("duration")

    def primed(self, gene: str, steps: str, follow_up: str = "uncontrolled") -> Measured:
        row = self._curve(gene, follow_up).loc[int(steps)]
        return row.success, f"in steps {row.first_step} to {row.last_step}; sham {row.sham:.4f}"

    def best_priming(self) -> Measured:
        table = self._rows("priming", follow_up="uncontrolled")
        best = table.loc[table.success.idxmax()]
        name = f"{best.gene} {('off', 'on')[best.value]} {best.duration}"
        return name, f"of {len(table)} primings of one gene, as in the paper; pairs can do better"

    def peaks(self, gene: str) -> Measured:
        success = self._curve(gene).success
        best = success.idxmax()
        return success.index[0] < best < success.index[-1], f"best at {best} step(s)"

    def lasts(self, gene: str, steps: str) -> Measured:
        row = self._curve(gene).loc[int(steps)]
        deadline = read_json(self._folder / "problem.json")["size"]["horizon"]
        remark = (
            f"in the target at step {deadline}: {row.in_target_at_end:.4f}, sham "
            f"{row.sham_at_end:.4f}"
        )
        return row.in_target_at_end - row.sham_at_end >= _LASTING, remark

    def pushes(self, gene: str, flipped: str) -> Measured:
        row = self._rows("shap_actions", gene=gene, action=f"flip {flipped}").iloc[0]
        if row.shap == 0:
            return None, f"{gene} has one value in all the start states, which are the background"
        return row.shap * (2 * row.value - 1) > 0, f"SHAP {row.shap:+.3f} with {gene}={row.value}"

    def residual_lower(self, *genes: str) -> Measured:
        tables = [
            self._rows("shap_residual", priming=p) for p in ("LOXL2 off for 4", "JUN off for 2")
        ]
        after = [t.set_index("gene").importance[list(genes or t.gene)].sum() for t in tables]
        return after[0] < after[1], f"{after[0]:.3f} against {after[1]:.3f}"

    def always_waits(self) -> Measured:
        actions = self._rows("shap_trajectory").drop_duplicates("step").action
        return (actions == "none").all(), f"at step 1: {actions.iloc[0]}"

    def most_negative(self) -> Measured:
        first = self._rows("shap_trajectory", step=1)
        return " ".join(np.sort(first.nsmallest(2, "shap").gene)), ""
