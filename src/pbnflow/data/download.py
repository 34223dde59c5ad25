"""The one downloader. A file reaches the folder only once it is whole and of the right kind."""

import gzip
import hashlib
import os
import time
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pbnflow.data.sources import PUBLISHED, SHA256, addresses, bundled_model, why_missing
from pbnflow.errors import InputError
from pbnflow.files import StrPath, write_bytes

_KEGG_PAUSE = 0.35  # seconds; KEGG allows three calls a second
_DEMO = "The demo needs no network: `make demo`, or `pbnflow init demo`."


class UnreachableError(InputError):
    """The file is not at hand, and its server cannot or may not be asked."""


def _fault_in(name: str, data: bytes) -> str | None:
    if b"<html" in data[:1000].lower():
        return "a web page came in place of the file"
    if name in SHA256 and hashlib.sha256(data).hexdigest() != SHA256[name]:
        return "its SHA-256 is not that of the published file"
    if name.endswith(".xml") and b"</pathway>" not in data:
        return "it is not a whole KGML file"
    try:
        return "it is empty" if name.endswith(".gz") and not gzip.decompress(data) else None
    except (OSError, EOFError, zlib.error):
        return "it is not a whole gzip file"


def fetch(
    name: str, folder: StrPath, url: str | None = None, timeout: float = 30, pause: float = 1
) -> Path:
    """The file's path in the mirror or the folder, after downloading it if it is in neither."""
    path, urls = Path(folder) / name, [url] if url else addresses(name)
    for place in filter(None, [os.environ.get("PBNFLOW_MIRROR"), folder]):
        if (found := Path(place) / name).is_file():
            if fault := _fault_in(name, found.read_bytes()):
                raise InputError(f"{found}: {fault}. Delete it, or fetch {urls[0]} again.")
            return found
    if os.environ.get("PBNFLOW_OFFLINE", "0") not in ("", "0"):
        raise UnreachableError(
            f"{name} is needed, and PBNFLOW_OFFLINE forbids downloads. "
            f"{_by_hand(path, urls)} {_DEMO}"
        )
    write_bytes(path, _download(path, urls, timeout, pause))
    if "kegg" in urls[0]:
        time.sleep(_KEGG_PAUSE)
    return path


def _by_hand(path: Path, urls: Sequence[str]) -> str:
    return f"Fetch {urls[0]} by hand and save it as {path.absolute()}."


def _download(path: Path, urls: Sequence[str], timeout: float, pause: float) -> bytes:
    """From the first address that has the file."""
    from pbnflow.data import transfer

    for url in urls:
        try:
            return transfer.get(url, path.name, partial(_fault_in, path.name), timeout, pause)
        except transfer.TransferError as error:
            failure = error
        if isinstance(failure, transfer.NoAnswerError) or failure.retry_after:
            break  # the other addresses are on the same server
    cause = f"Cannot download {path.name}: {failure}."
    if isinstance(failure, transfer.NoAnswerError):
        raise UnreachableError(f"{cause} {_by_hand(path, urls)} {_DEMO}") from failure
    if isinstance(failure, transfer.NotFoundError):
        cause += f" {why_missing(path.name)}"
    raise InputError(f"{cause} {_by_hand(path, urls)}") from failure


def locate_model(model: str, downloads: str = "downloads") -> str:
    """The path of a model, which is downloaded if it is a published one."""
    return str(fetch(PUBLISHED[model], downloads)) if model in PUBLISHED else bundled_model(model)
