"""What the index says of the two papers, and of their claims."""

from collections.abc import Mapping

import pandas as pd

from pbnflow.report.parts import Part, Section
from pbnflow.report.table import Table
from pbnflow.report.validation_section import validation_parts
from pbnflow.report.words import counted, joined

_MELANOMA = (
    "The melanoma paper is Zhonglin Liu, “A PBN-RL-XAI Framework for Discovering a 'Hit-and-Run' "
    "Therapeutic Strategy in Melanoma” (2025, arXiv:2507.10136). It fits gene networks to tumours "
    "that did and did not respond to anti-PD-1 therapy, and proposes a brief hold of LOXL2."
)
_ANALYSES = (
    "The analysis “published” uses its own networks, “paper_method” fits them again by its method, "
    "and “melanoma” fits the same data with pbnflow's defaults."
)
_REACHABILITY = (
    "The reachability paper is Hongyue Fan, Jingjie Ni and Fangfei Li, “Enhanced Q-Learning "
    "Approach to Finite-Time Reachability with Maximum Probability for Probabilistic Boolean "
    "Control Networks” (2023, arXiv:2312.06904). Its experiments are under “reachability”. "
    "Its transfer method 1 is called “pad” there, and its method 2 “copy”."
)
_PREMISE = (
    "The paper takes AXL off, WNT5A off and ROR2 on as the state of a tumour that responds, and "
    "its rules as true of such tumours. Patients who had no part in the paper can test both."
)
_PREMISE_NOT_RUN = (
    "That test needs two tables that this run does not download. The config "
    "config/examples/melanoma_premise.yaml runs it, and docs/reproduction.md gives its result."
)
_LABELS = {"source": "non-responders", "reference": "responders"}
_VERDICTS = {"reproduced": "reproduced", "differs": "differing", "not testable": "not testable"}
_PRECEDENCE = ["differs", "reproduced", "not testable"]
_COLUMNS = ["claim", "verdict", "paper", "ours", "tolerance", "analysis", "remark"]
_RULE = "A claim is reproduced if our value lies within the tolerance of the paper's."
_PAPERS_WORDS = "Here “priming” is a brief hold, “sham” is no treatment, and the agent is a policy."


def introduction(claims: pd.DataFrame) -> list[Part]:
    """`claims` is reproduction.tsv."""
    return [
        "This run sets published claims beside its own results.",
        f"{_MELANOMA} {_ANALYSES}" if "published" in set(claims.analysis) else _MELANOMA,
        _REACHABILITY if "reachability" in set(claims.source) else None,
    ]


def tally(claims: pd.DataFrame) -> str:
    """Each claim counts once, and differs if it does in any experiment that tests it."""
    precedence = claims.verdict.map(_PRECEDENCE.index)
    verdicts = [_PRECEDENCE[first] for first in precedence.groupby(claims.claim).min()]
    counts = [
        f"{verdicts.count(verdict)} {words}"
        for verdict, words in _VERDICTS.items()
        if verdict in verdicts
    ]
    return f"{counted(len(verdicts), 'claim')}: {joined(counts)}."


def _table(title: str, caption: str, claims: pd.DataFrame, folded: bool = False) -> Table:
    return Table(
        title, caption, claims[_COLUMNS], folded=folded, headings={"analysis": "tested in"}
    )


def _melanoma(claims: pd.DataFrame) -> Section:
    """A claim is judged on the published networks wherever they can test it."""
    again = (claims.analysis != "published") & claims.claim.duplicated(keep=False)
    refitted = (
        "These are not counted. The paper's own run had no fixed seed, so a new fit by its method "
        "chooses other genes."
    )
    return Section(
        "The melanoma paper's claims",
        [
            tally(claims[~again]),
            _table("Claims", f"{_RULE} {_PAPERS_WORDS}", claims[~again]),
            _table("The same claims, on networks fitted again", refitted, claims[again], True),
        ],
    )


def _reachability(claims: pd.DataFrame) -> Section:
    ours = claims.paper.isna()
    return Section(
        "The reachability paper's claims",
        [
            f"{tally(claims[~ours])} A claim differs if it does in any experiment.",
            _table("Claims, by experiment", _RULE, claims[~ours]),
            Table(
                "Beyond the paper",
                "Questions that the paper does not ask, and that are not counted.",
                claims.loc[ours, ["claim", "ours", "analysis", "remark"]],
                headings={"claim": "question", "ours": "answer", "analysis": "tested in"},
            ),
        ],
    )


def claims_sections(table: pd.DataFrame) -> list[Section]:
    """`table` is reproduction.tsv."""
    layouts = {"melanoma": _melanoma, "reachability": _reachability}
    return [layouts[source](claims) for source, claims in table.groupby("source")]


def premise_section(validations: Mapping[str, pd.DataFrame]) -> Section:
    """`validations` has the validation.tsv of each analysis that wrote one."""
    scores = validations.get("premise")
    parts = [_PREMISE_NOT_RUN] if scores is None else validation_parts(scores, _LABELS)
    return Section("The melanoma paper's premise, in other patients", [_PREMISE, *parts])
