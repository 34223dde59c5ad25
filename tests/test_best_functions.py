import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

from pbnflow.config.learning import Binarisation
from pbnflow.inference.binarise import thresholds
from pbnflow.inference.information import row_counts
from pbnflow.inference.rules_best import best_functions, function_scores
from pbnflow.network.expression import truth_table


def reference(shared, name):
    return pd.read_csv(shared / "reference" / name, sep="\t", index_col=0)


@pytest.mark.parametrize(
    ("cohort", "least"), [("responder", 12), ("non_responder", 12), ("all", 11)]
)
def test_mixture_bits_agree_with_mclust(shared, cohort, least):
    theirs = reference(shared, f"mclust_{cohort}.tsv").iloc[:, 2:]
    values = reference(shared, "vst_core_only.tsv")[theirs.columns].to_numpy()
    ours = values > thresholds(values, Binarisation(method="mixture"))[:, None]
    assert (ours == theirs).all(axis=1).sum() >= least


@pytest.mark.parametrize(
    ("model", "cohort"), [("responder", "all"), ("non_responder", "non_responder")]
)
def test_published_regulators_give_the_published_information(
    shared, mirror, published, model, cohort
):
    bits = reference(shared, f"mclust_{cohort}.tsv").iloc[:, 2:].astype("uint8")
    nodes = json.loads((mirror / f"{model}_PBN_model_mi_loose.json").read_text())["nodes"]
    same_functions = 0
    for gene, node in nodes.items():
        names, information = (node["functions"][0][key] for key in ("inputs", "mi"))
        regulators, outcome = bits.loc[names].to_numpy(), bits.loc[gene].to_numpy()
        scores = function_scores(row_counts(regulators, outcome))
        assert scores.max() == pytest.approx(information, abs=1e-9)
        rules = best_functions(regulators, names, outcome, 4, 4), published[model].rules[gene]
        ours, theirs = ({truth_table(f, names).tobytes() for f in rule.functions} for rule in rules)
        same_functions += ours == theirs
    assert same_functions >= 10


def test_function_scores_equal_scoring_each_function_on_the_samples():
    bits = np.random.default_rng(0).integers(2, size=(3, 25), dtype=np.uint8)
    rows, tables = 2 * bits[0] + bits[1], np.array(list(product((0, 1), repeat=4)))
    information = np.array([mutual_info_score(table[rows], bits[2]) for table in tables])
    expected = information / mutual_info_score(bits[2], bits[2])
    assert function_scores(row_counts(bits[:2], bits[2])) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_the_shortest_prefix_with_the_highest_score_is_used(seed):
    bits, names = np.random.default_rng(seed).integers(2, size=(5, 12), dtype=np.uint8), "abcd"
    highest = [function_scores(row_counts(bits[:size], bits[4])).max() for size in range(1, 5)]
    rules = (best_functions(bits[:4], names, bits[4], k, 4) for k in (4, 1 + np.argmax(highest)))
    assert next(rules) == next(rules)
