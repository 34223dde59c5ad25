"""Hashes of input files. Snakemake goes by dates, and misses a file replaced by an older one."""

import hashlib
import os
from pathlib import Path

from pbnflow.files import StrPath, write_text

_REMEMBERED = Path(".snakemake/pbnflow/hashes")
_WORTH_REMEMBERING = 10**7  # bytes


def content_hash(path: StrPath) -> str:
    """Of a file, or of all that a folder holds; empty where there is nothing yet."""
    path = Path(path)
    if path.is_dir():
        entries = sorted(path.iterdir())
        return _text_hash([(entry.name, content_hash(entry)) for entry in entries])
    if not path.is_file():
        return ""
    status = path.stat()
    if status.st_size < _WORTH_REMEMBERING:
        return _file_hash(path)
    # No program can set ctime, the time of the last change, so an equal key means equal content.
    key = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    memory = _REMEMBERED / _text_hash(key)
    if not memory.exists():
        write_text(memory, _file_hash(path))
    return memory.read_text(encoding="utf-8")


def public_file_hash(name: str, *folders: str) -> str:
    """Of the first copy of a public file in the mirror or these folders."""
    places = filter(None, [os.environ.get("PBNFLOW_MIRROR"), *folders])
    hashes = (content_hash(Path(place, name)) for place in places)
    return next(filter(None, hashes), "")


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _text_hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
