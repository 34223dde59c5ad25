import pytest
import yaml

from pbnflow.config.analysis import Analysis
from pbnflow.config.workflow import Config
from pbnflow.errors import InputError
from pbnflow.files import BUNDLE

MODEL = {"model": "builtin:t_cell", "target": {"X1": 1}}


@pytest.mark.parametrize(
    "path", sorted((BUNDLE / "config").rglob("*.yaml")), ids=lambda path: path.name
)
def test_shipped_configs_are_valid_and_resolve_to_themselves(path):
    config = Config.checked(yaml.safe_load(path.read_text()))
    assert Config.checked(config.plain()) == config


@pytest.mark.parametrize(
    ("analysis", "message"),
    [
        (MODEL | {"horizn": 3}, "analyses.mine.horizn: no such setting. Did you mean 'horizon'"),
        (
            MODEL | {"ppo": {"step": 3}},
            "analyses.mine.ppo.step: no such setting. Did you mean 'steps'",
        ),
        (MODEL | {"horizon": -1}, "analyses.mine.horizon: must be greater"),
        (MODEL | {"target": {"X1": 2}}, "analyses.mine.target.X1: must be 0 or 1"),
        (
            {"simulate": {}, "genes": {"top": 400}},
            "analyses.mine.genes.top: must be less than or equal to",
        ),
        (MODEL | {"preset": "papers"}, "analyses.mine.preset"),
        ({"counts": "a.csv", "geo": "GSE1"}, "exactly one of"),
        (MODEL | {"covariates": ["batch"]}, "covariates does not apply to a given model"),
        (MODEL | {"preset": "paper", "rules": {"pool": 3}}, "rules does not apply"),
        (MODEL | {"mutations": "m.tsv", "ppo": {"steps": 9}}, "ppo does not apply"),
        (MODEL | {"subject": "patient"}, "subject does not apply to a model without counts"),
        ({"simulate": {}, "screen": {}}, "screen needs model"),
        ({"model": "a.bnet"}, "needs a target"),
        ({"counts": "a.csv"}, "give a target, or cohorts"),
        ({"geo": "78220"}, "analyses.mine.geo"),
    ],
)
def test_bad_settings_are_refused_by_name(analysis, message):
    with pytest.raises(InputError, match=message):
        Config.checked({"analyses": {"mine": analysis}})


@pytest.mark.parametrize("name", ["../up", "a b", "downloads", "$(x)"])
def test_names_must_be_safe_folders(name):
    with pytest.raises(InputError, match="cannot name a results folder"):
        Config.checked({"analyses": {name: MODEL}})


@pytest.mark.parametrize("start", [{"S": 1, "*": 0}, {"first": {"S": 1}, "second": {"T": 0}}])
def test_the_network_must_hold_every_gene_that_a_setting_names(start):
    named = {"phenotypes": {"p": {"P": 1}}, "explain": {"primings": {"E": 2}}, "start": start}
    analysis = Analysis.checked({"simulate": {}, "target": {"T": 1}, **named})
    assert analysis.required_genes == ["E", "P", "S", "T"]


def test_a_preset_only_changes_defaults():
    analysis = Analysis.checked({"simulate": {}, "preset": "paper", "rules": {"pool": 5}})
    assert (analysis.rules.method, analysis.rules.pool) == ("best_functions", 5)
