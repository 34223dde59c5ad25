"""The folder figures/, where users keep files of their own beside ours."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from pbnflow.files import read_json, write_bytes, write_json

_RECORD = ".written.json"  # the digest of each file, as pbnflow wrote it


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def replace_figures(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the last run's files. One that is in the way, and is not ours, is set aside."""
    record = folder / _RECORD
    written = read_json(record) if record.exists() else {}
    for path in list(folder.glob("*")):
        if path.name not in {*written, *files} or not path.is_file():
            continue
        content = path.read_bytes()
        if _digest(content) == written.get(path.name):
            path.unlink()
        elif path.name in files and content != files[path.name]:
            path.replace(path.with_stem(f"{path.stem}.kept-{_digest(content)[:8]}"))
    write_json(record, {name: _digest(content) for name, content in files.items()})
    for name, content in files.items():
        write_bytes(folder / name, content)
