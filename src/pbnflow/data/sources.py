"""The public files that pbnflow uses: their names, addresses and checksums."""

import re

from pbnflow.errors import InputError, suggestion
from pbnflow.files import BUNDLE

ANNOTATION = "Human.GRCh38.p13.annot.tsv.gz"
MOUSE_ANNOTATION = "Mus_musculus.gene_info.gz"
_COUNTS_SUFFIX = "_raw_counts_GRCh38.p13_NCBI.tsv.gz"
_NCBI = "https://www.ncbi.nlm.nih.gov/geo/download/?type=rnaseq_counts&acc={}&format=file&file={}"
_NCBI_ANNOTATION = (
    f"https://www.ncbi.nlm.nih.gov/geo/download/?format=file&type=rnaseq_counts&file={ANNOTATION}"
)
_NCBI_FILES = "https://ftp.ncbi.nlm.nih.gov"
_AUTHORS = (
    "https://raw.githubusercontent.com/Liu-Zhonglin/pbn-melanoma-project/"
    "cd1efc73ddbdc298fd2a1c42c919935328d2f292/Optimal_Control/"
)
PUBLISHED = {
    "published:responder": "responder_PBN_model_mi_loose.json",
    "published:non_responder": "non_responder_PBN_model_mi_loose.json",
}
SHA256 = {
    PUBLISHED["published:responder"]: (
        "2ac48dd0973a2885298a73160436b5b3e49977bf50bf017793d30df1a25cb1d0"
    ),
    PUBLISHED["published:non_responder"]: (
        "65730fc2ea466fa8265c9e7a7242427a58b166bc919785fe44ea1e1431bc9115"
    ),
}
_BUILTIN = {f"builtin:{name}": f"{name}.bn" for name in ("lac_operon", "t_cell")}


def counts_name(series: str) -> str:
    return series + _COUNTS_SUFFIX


def soft_name(series: str) -> str:
    return f"{series}_family.soft.gz"


def kgml_name(pathway: str) -> str:
    return f"{pathway}.xml"


def addresses(name: str) -> list[str]:
    """Where the file is served, in the order in which to try."""
    series = name.split("_")[0]
    if name in SHA256:
        return [_AUTHORS + name]
    if name == ANNOTATION:
        # GEOquery names no series for this file, and other clients name any one.
        return [_NCBI_ANNOTATION, _NCBI.format("GSE78220", name)]
    if name == MOUSE_ANNOTATION:
        return [f"{_NCBI_FILES}/gene/DATA/GENE_INFO/Mammalia/{name}"]
    if name.endswith(_COUNTS_SUFFIX):
        return [_NCBI.format(series, name)]
    if name == soft_name(series):
        group = re.sub(r"\d{1,3}$", "nnn", series)
        return [f"{_NCBI_FILES}/geo/series/{group}/{series}/soft/{name}"]
    return [f"https://rest.kegg.jp/get/{name.removesuffix('.xml')}/kgml"]


def why_missing(name: str) -> str:
    """What a 404 means for this file."""
    if name.endswith(_COUNTS_SUFFIX):
        return (
            f"NCBI has generated no counts for {name.split('_')[0]}. Get the authors' own table "
            "from the series' GEO page, and give it as counts: with a sheet as samples:."
        )
    if name in (ANNOTATION, MOUSE_ANNOTATION, *SHA256):
        return "It may have moved."
    return "Check the accession."


def bundled_model(model: str) -> str:
    """The path of a model that comes with pbnflow. Any other path is returned as it is."""
    if model in _BUILTIN:
        return str(BUNDLE / "resources" / _BUILTIN[model])
    if model.startswith(("builtin:", "published:")):
        raise InputError(f"There is no model {model!r}. {suggestion(model, _BUILTIN | PUBLISHED)}")
    return model
