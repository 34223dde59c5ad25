"""Reading users' text files, and writing files whole or not at all."""

import gzip
import json
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from pbnflow.errors import InputError

StrPath = str | Path
_PACKAGE = Path(__file__).parent
# A wheel carries workflow/, config/ and resources/ inside the package; a checkout has them on top.
BUNDLE = _PACKAGE / "bundle" if (_PACKAGE / "bundle").exists() else _PACKAGE.parents[1]


def read_bytes(path: StrPath) -> bytes:
    """The file's content, unzipped if its name ends in .gz."""
    try:
        data = Path(path).read_bytes()
        return gzip.decompress(data) if str(path).lower().endswith(".gz") else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a whole gzip file ({error}). Copy it again.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error


def read_text(path: StrPath) -> str:
    """The file's text, with every line ending in a line feed."""
    # The first that fits, not the library's favourite: it takes short UTF-8 texts for cp1252.
    encodings = ["utf_8", "utf_16", "cp1252"]
    matches = from_bytes(read_bytes(path), cp_isolation=encodings, threshold=10)
    match = min(matches, key=lambda match: encodings.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise InputError(f"{path}: not a text file. Save it as UTF-8 text.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path, and move it to `path` once it has been written in full."""
    path = Path(path)
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Free some space or choose a folder that you can write to, then run again."
        ) from error


def write_bytes(path: StrPath, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_text(path: StrPath, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: StrPath, value: object) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: StrPath) -> Any:
    """Read JSON that pbnflow wrote."""
    return json.loads(read_bytes(path))
