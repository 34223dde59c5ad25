import gzip

import pytest

from pbnflow.config.data import Design
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import DataFiles, load_dataset
from pbnflow.data.sources import ANNOTATION, MOUSE_ANNOTATION
from tests.readers.small import COHORTS, COUNTS, SHEET

HUMAN = """GeneID Symbol EnsemblGeneID
1 A1BG ENSG00000121410
2 A2M ENSG00000175899
3 A2MP1 ENSG00000256069
207 AKT1 ENSG00000142208
208 AKT2 ENSG00000105221
558 AXL ENSG00000167601
3122 HLA-DRA ENSG00000204287
3725 JUN ENSG00000177606
5290 PIK3CA ENSG00000121879
5728 PTEN ENSG00000171862
7157 TP53 ENSG00000141510
"""
MOUSE = """#tax_id GeneID Symbol dbXrefs
10090 11651 Akt1 MGI:MGI:87986|Ensembl:ENSMUSG00000001729
10090 11652 Akt2 MGI:MGI:104874|Ensembl:ENSMUSG00000004056
10090 56637 Gsk3b Ensembl:ENSMUSG00000022812
"""


@pytest.fixture
def annotation(tmp_path, monkeypatch):
    """A few genes of each species, in NCBI's layouts."""
    monkeypatch.delenv("PBNFLOW_MIRROR", raising=False)
    for name, text in ((ANNOTATION, HUMAN), (MOUSE_ANNOTATION, MOUSE)):
        (tmp_path / name).write_bytes(gzip.compress(text.replace(" ", "\t").encode()))
    return Annotation(tmp_path)


@pytest.fixture
def load(tmp_path, annotation):
    """Load a table and a sheet that are given as text, bytes or a path."""

    def saved(name, content):
        if not isinstance(content, str | bytes):
            return content
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    def loaded(counts=COUNTS, sheet=SHEET, suffix=".csv", genes=(), **design):
        files = DataFiles(saved(f"counts{suffix}", counts), saved(f"sheet{suffix}", sheet))
        return load_dataset(files, Design.checked({"cohorts": COHORTS} | design), annotation, genes)

    return loaded
