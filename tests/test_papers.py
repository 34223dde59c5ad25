"""The papers' claims: how each is judged, and how they are counted."""

import pandas as pd
import pytest

from pbnflow.files import BUNDLE
from pbnflow.papers.melanoma import MelanomaMeasures
from pbnflow.papers.page import claims_sections
from pbnflow.papers.reachability import ReachabilityMeasures
from pbnflow.papers.reproduction import judge


@pytest.mark.parametrize(
    ("paper", "ours", "tolerance", "verdict"),
    [
        ("0.9345", 0.934, "0.01", "reproduced"),
        ("1", 0.9921875, "1e-6", "differs"),
        ("yes", False, "", "differs"),
        ("JUN", "JUN", "", "reproduced"),
        ("22", "over 200", "0", "differs"),
        ("22", None, "0", "not testable"),
        ("", False, "", "not in the paper"),
    ],
)
def test_verdicts_follow_the_tolerance(paper, ours, tolerance, verdict):
    assert judge(paper, ours, tolerance)[1] == verdict


def test_every_claim_has_a_measure():
    claims = pd.read_csv(BUNDLE / "resources" / "claims.tsv", sep="\t")
    measures = {"melanoma": MelanomaMeasures, "reachability": ReachabilityMeasures}
    for claim in claims.itertuples():
        assert hasattr(measures[claim.source], claim.measure.split()[0]), claim.claim


def test_each_claim_counts_once_and_our_own_questions_do_not():
    rows = [
        ("melanoma", "published", "A", "1", "reproduced"),
        ("melanoma", "paper_method", "A", "1", "differs"),
        ("melanoma", "paper_method", "B", "1", "differs"),
        ("reachability", "experiment_2", "C", "yes", "reproduced"),
        ("reachability", "experiment_4", "C", "yes", "differs"),
        ("reachability", "experiment_4", "D", None, "not in the paper"),
    ]
    table = pd.DataFrame(rows, columns=["source", "analysis", "claim", "paper", "verdict"])
    melanoma, reachability = claims_sections(table.assign(ours="", tolerance="", remark=""))
    assert melanoma.parts[0] == "2 claims: 1 reproduced and 1 differing."
    assert reachability.parts[0].startswith("1 claim: 1 differing.")
