import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from pbnflow.config.analysis import Analysis
from pbnflow.config.file import read_config, reread
from pbnflow.config.workflow import Config
from pbnflow.errors import InputError
from pbnflow.files import BUNDLE

MODEL = "analyses:\n  a:\n    model: builtin:lac_operon\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.yaml"


def analysis_in(path, text):
    path.write_text(text)
    return Config.checked(read_config(path)).analyses["a"]


@pytest.mark.parametrize("gene", ["NO", "On", "off", "YES", "TRUE", "NULL", "007", "2020-01-01"])
def test_a_name_stays_the_text_that_was_typed(path, gene):
    assert analysis_in(path, f"{MODEL}    target: {{{gene}: 0}}").target == {gene: 0}


def test_labels_stay_text_and_switches_still_take_yes_and_on(path):
    text = """
    analyses:
      a:
        simulate: {paired: no}
        cohorts: {column: visit, source: On, reference: [No, 010, 1:30]}
        target: {A: on, B: No, C: true}
    """
    analysis = analysis_in(path, text)
    assert (analysis.cohorts.source, analysis.cohorts.reference) == (("On",), ("No", "010", "1:30"))
    assert analysis.target == {"A": 1, "B": 0, "C": 1}
    assert analysis.simulate.paired is False


def test_a_start_with_a_leading_zero_is_not_octal(path):
    with pytest.raises(InputError, match=r"analyses\.a\.start.*0101"):
        analysis_in(path, f"{MODEL}    target: {{X1: 1}}\n    start: 0101")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"genes: {top: 8}\nseed: 1\ngenes: {}", "line 3: genes is given twice, first on line 1"),
        (b'{"seed": 1, "seed": 2}', "line 1: seed is given twice"),
        (b"seed: 1\nstart: {*: 0}", r"line 2: a \* needs quotes"),
        (b"target: !A", "line 1: a formula with ! needs quotes"),
        (b"genes:\n\ttop: 8", "line 2: YAML allows no tab"),
        ("seed:\xa01\na: 2".encode(), "line 1: it holds a no-break space"),
        (b"a: {b: 1\nc: 2\n", "line 2: .* from line 1"),
        ("seed: 1\n# résumé".encode("cp1252"), "line 2: not UTF-8 text. Save it as UTF-8"),
        ("seed: 1".encode("utf-16"), "Save it as UTF-8"),
        (b"```yaml\nseed: 1\n```", "line 1: remove the ```"),
        (b"", "holds no settings"),
    ],
)
def test_a_fault_is_named_with_its_line(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_config(path)


def test_anchors_merge_keys_and_grouped_digits_read_as_in_snakemake():
    papers = BUNDLE / "config/config.yaml"
    assert read_config(papers) == yaml.safe_load(papers.read_text())


WORDS = st.sampled_from(["NO", "on", "*", "0101", "1e3", "!A & B", "null", "é", "a\tb", ""])
VALUES = WORDS | st.integers() | st.booleans() | st.none() | st.sampled_from([0.5, -1.25, 3.0])
TREES = st.recursive(
    VALUES, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=6
)


@given(config=st.dictionaries(WORDS, TREES, max_size=3))
def test_what_a_program_wrote_comes_back(tmp_path_factory, config):
    path = tmp_path_factory.getbasetemp() / "written.yaml"
    for text in yaml.safe_dump(config), json.dumps(config, indent="\t"):
        path.write_text(text)
        assert read_config(path) == config


def test_snakemakes_reading_is_corrected_and_its_overrides_are_kept(path):
    path.write_text("seed: 1\nmine:\n  a: {target: {NO: 1}}\n  b: {target: {OFF: 1}}\n")
    theirs = yaml.safe_load(path.read_text())
    ours = {"a": {"target": {"NO": 1}}, "b": {"target": {"OFF": 1}}}
    assert reread(theirs | {"seed": 5}, [path]) == {"seed": 5, "mine": ours}
    assert reread(theirs["mine"], [path]) == ours  # as a module is given it


def test_partial_settings_are_typed_and_hold_nothing_else():
    whole = Analysis.checked({"simulate": {}, "ppo": {"steps": 7}})
    assert vars(Analysis.partial(whole.plain())) == vars(whole)
    part = Analysis.partial(whole.plain("ppo"))
    assert part.ppo == whole.ppo
    with pytest.raises(AttributeError, match="horizon"):
        _ = part.horizon
