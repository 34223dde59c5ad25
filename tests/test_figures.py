"""Figures, their folder, and the words around them."""

import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from pbnflow.errors import InputError
from pbnflow.report.figure_folder import replace_figures
from pbnflow.report.glossary import Glossary
from pbnflow.report.network_figure import edge_differences, network_figure
from pbnflow.report.network_layout import lay_out
from pbnflow.report.network_routes import routes
from pbnflow.report.words import Clock, hold_words
from tests.drawings import random_edges


def _edges(*rows):
    return pd.DataFrame(rows, columns=["regulator", "gene", "sign", "probability"])


@pytest.mark.parametrize(("count", "regulators"), [(2, 1), (12, 4), (40, 3), (100, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_no_genes_overlap_and_no_heads_of_edges(count, regulators, seed):
    genes = [f"GENE{number}" for number in range(count)]
    edges = random_edges(genes, regulators, seed)
    pairs = list(zip(edges.regulator, edges.gene, strict=True))
    layout = lay_out(genes, pairs)
    gaps = layout.centres[:, None] - layout.centres
    across = abs(gaps.real) < (layout.widths[:, None] + layout.widths) / 2
    down = abs(gaps.imag) < (layout.heights[:, None] + layout.heights) / 2
    assert (across & down).sum() == count  # each with itself
    heads = routes(layout, pairs)[:, 3]
    assert pdist(heads.copy().view(float).reshape(-1, 2)).min() > 11  # the width of a head


def test_a_network_with_no_edges_says_so():
    figure = network_figure(_edges(("A", "B", 1, 0.05)), ["A", "B"])
    assert "no edges" in figure.caption
    assert 'class="edge"' not in figure.svg


def test_a_figure_is_saved_by_its_extension(tmp_path):
    figure = network_figure(_edges(("A", "B", -1, 0.9)), ["A", "B"])
    figure.save(tmp_path / "network.PDF")
    assert (tmp_path / "network.PDF").read_bytes().startswith(b"%PDF")
    assert "A inhibits B" in figure._repr_svg_()
    with pytest.raises(InputError, match=r"\.svg, \.pdf or \.tsv"):
        figure.save(tmp_path / "network.docx")


def test_only_firm_edges_differ_between_cohorts():
    first = _edges(("A", "B", 1, 0.9), ("B", "C", 1, 0.9), ("C", "A", 1, 0.9), ("A", "C", 1, 0.3))
    second = _edges(("A", "B", 1, 0.9), ("B", "C", -1, 0.9), ("C", "B", -1, 0.8))
    found = edge_differences(first, second).set_index(["regulator", "gene"]).found.to_dict()
    assert found == {
        ("A", "B"): "both",
        ("B", "C"): "opposite",
        ("C", "A"): "first",
        ("C", "B"): "second",
    }


def test_a_users_file_among_the_figures_is_never_lost(tmp_path):
    (tmp_path / "mine.svg").write_bytes(b"mine")
    (tmp_path / "a.svg").write_bytes(b"mine, under our name")
    replace_figures(tmp_path, {"a.svg": b"a1", "b.svg": b"b1", "c.svg": b"c1", "d.svg": b"d1"})
    (tmp_path / "b.svg").write_bytes(b"edited")
    (tmp_path / "d.svg").write_bytes(b"edited, and no longer drawn")
    replace_figures(tmp_path, {"a.svg": b"a2", "b.svg": b"b2"})
    assert {path.read_bytes() for path in tmp_path.glob("*.svg")} == {
        *(b"a2", b"b2"),
        *(b"mine", b"mine, under our name", b"edited", b"edited, and no longer drawn"),
    }
    assert (tmp_path / "a.svg").read_bytes() == b"a2"


def test_a_term_is_linked_once_per_section_and_text_is_escaped():
    glossary = Glossary()
    html = glossary.linked("<b> An attractor, and attractors.")
    assert html.count("<a ") == 1 and html.startswith("&lt;b&gt;")
    assert [term.name for term in glossary.used.values()] == ["attractor"]


def test_times_and_holds_are_put_in_words():
    assert Clock().window(5, 18) == "steps 5 to 18"
    assert Clock(0.5, "hours").window(11, 15) == "5.5 to 7.5 hours after the start"
    assert Clock(0.5, "hours").duration(2) == "for 1 hour"
    assert Clock(2, "min").duration(None) == "throughout"
    assert hold_words("A=0,B=1") == "A off and B on"
