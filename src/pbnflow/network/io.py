"""Loading and saving networks, in the format that the file's extension names."""

import logging
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pbnflow.errors import InputError, listing
from pbnflow.files import StrPath, read_text, write_text
from pbnflow.network.formats import aeon, booleannet, boolnet, graphml, pbn_json, prism
from pbnflow.network.formats.maboss import bnd, cfg
from pbnflow.network.formats.maboss.writer import write_bnd, write_cfg
from pbnflow.network.formats.sbml import reader as sbml_reader
from pbnflow.network.formats.sbml import writer as sbml_writer
from pbnflow.network.model import Network


def _read_rules(text: str) -> Network:
    return booleannet.read(text) if booleannet.RULE.search(text) else boolnet.read(text)


READERS: dict[str, Callable[[str], Network]] = {
    ".bn": _read_rules,
    ".bnet": _read_rules,
    ".txt": _read_rules,
    ".booleannet": booleannet.read,
    ".aeon": aeon.read,
    ".bnd": partial(bnd.read, configuration=cfg.Configuration()),
    ".json": pbn_json.read,
    ".sbml": sbml_reader.read,
    ".xml": sbml_reader.read,
}
WRITERS: dict[str, Callable[[Network], str]] = {
    ".bn": boolnet.write,
    ".bnet": boolnet.write_bnet,
    ".txt": boolnet.write,
    ".bnd": write_bnd,
    ".sbml": sbml_writer.write,
    ".xml": sbml_writer.write,
    ".prism": prism.write,
    ".pm": prism.write,
    ".graphml": graphml.write,
}
_log = logging.getLogger(__name__)


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}{'' if str(error).endswith('?') else '.'}") from error


def _extension(path: StrPath, handlers: Mapping[str, object], verb: str) -> str:
    extension = Path(path).suffix.lower()
    if extension not in handlers:
        raise InputError(f"{path}: pbnflow {verb} models named {', '.join(handlers)}.")
    return extension


def files_of(path: StrPath) -> list[Path]:
    """A model's file and, for MaBoSS, the .cfg beside it."""
    path = Path(path)
    return [path, path.with_suffix(".cfg")] if path.suffix.lower() == ".bnd" else [path]


def load_network(path: StrPath) -> Network:
    if Path(path).suffix.lower() == ".cfg":
        raise InputError(f"{path}: name MaBoSS's .bnd file, and this one is read along with it.")
    extension = _extension(path, READERS, "reads")
    read, text = READERS[extension], unicodedata.normalize("NFC", read_text(path))
    if beside := [file for file in files_of(path)[1:] if file.exists()]:
        settings = read_text(beside[0])
        with _naming(beside[0]):
            read = partial(bnd.read, configuration=cfg.read(settings))
    with _naming(path):
        network = read(text)
        if not network.nodes:
            raise InputError("it holds no rules")
    if extension == ".bnd" and not beside:
        _log.warning("%s has no .cfg of the same name, so every node starts at random.", path)
    return network


def save_network(network: Network, path: StrPath) -> None:
    extension = _extension(path, WRITERS, "writes")
    with _naming(path):
        text = WRITERS[extension](network)
    write_text(path, text)
    for beside in files_of(path)[1:]:
        write_text(beside, write_cfg(network))
    if network.rates and extension in (".bnet", ".sbml", ".xml", ".prism", ".pm"):
        _log.warning("Other tools will not see the rates of %s.", listing(network.rates, 5))
