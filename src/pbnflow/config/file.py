"""Reading a config file as its author meant it.

Snakemake follows YAML 1.1, in which the gene NO is false, 0101 is 65, and the last of two equal
keys wins. Here such words stay text, and a repeated key is refused.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from pbnflow.errors import InputError
from pbnflow.files import StrPath

_TAG = "tag:yaml.org,2002:"
# Only these spellings keep the type that YAML gives them.
_TYPED = {
    f"{_TAG}bool": re.compile(r"true|false", re.IGNORECASE),
    f"{_TAG}int": re.compile(r"[-+]?(0|[1-9][\d_]*)"),
    f"{_TAG}float": re.compile(r"[^:]*"),
    f"{_TAG}null": re.compile(r".*"),
    f"{_TAG}merge": re.compile(r"<<"),
}


class _Loader(yaml.SafeLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)
        if kind is not yaml.ScalarNode or (tag in _TYPED and _TYPED[tag].fullmatch(value)):
            return tag
        return f"{_TAG}str"

    def compose_mapping_node(self, anchor: Any) -> Any:
        """Keys are checked here, before `<<` brings in those that a mapping may override."""
        mapping = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in mapping.value:
            if (name := str(key.value)) in lines:
                problem = f"{name} is given twice, first on line {lines[name]}. Join the two"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            lines[name] = key.start_mark.line + 1
            if key.tag in (f"{_TAG}bool", f"{_TAG}null"):
                key.tag = f"{_TAG}str"
        return mapping


def read_config(path: StrPath) -> dict[str, Any]:
    text = _utf8_text(path)
    if _is_json(text):
        text = text.replace("\t", " ")  # JSON is YAML, but for its tabs
    try:
        config = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{path}, {_fault(error, text)}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: not YAML ({' '.join(str(error).split())}).") from None
    if not isinstance(config, dict):
        raise InputError(f"{path} holds no settings. `pbnflow init` writes a config to start from.")
    return config


def reread(given: Mapping[str, Any], files: Iterable[StrPath]) -> dict[str, Any]:
    """Snakemake's config, with our reading in place of each part that it took from these files.

    What `--config` or an enclosing workflow set is kept.
    """
    readings: list[tuple[Any, Any]] = []
    for path in files:
        ours, text = read_config(path), _utf8_text(path)
        if not _is_json(text):
            readings += _pairs_of_mappings(yaml.safe_load(text), ours)

    def corrected(part: Any) -> Any:
        if not isinstance(part, Mapping):
            return part
        for theirs, ours in reversed(readings):
            if part == theirs:
                return ours
        return {key: corrected(value) for key, value in part.items()}

    return corrected(given)


def _pairs_of_mappings(theirs: Any, ours: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        yield theirs, ours
        for key in theirs.keys() & ours.keys():
            yield from _pairs_of_mappings(theirs[key], ours[key])


def _utf8_text(path: StrPath) -> str:
    """Snakemake reads the file too, and knows no other encoding."""
    try:
        return Path(path).read_text(encoding="utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def _is_json(text: str) -> bool:
    with suppress(json.JSONDecodeError):
        json.loads(text)
        return True
    return False


def _fault(error: yaml.MarkedYAMLError, text: str) -> str:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    described = f"{error.context} {error.problem}"
    if "scanning an alias" in described:
        return f'line {line}: a * needs quotes, as in {{"*": 0}}.'
    if "'`'" in described:
        return f"line {line}: remove the ``` lines that came with the copied text."
    if "'\\t'" in described:
        return f"line {line}: YAML allows no tab here. Use spaces."
    if "\N{NO-BREAK SPACE}" in text:
        line = text.partition("\N{NO-BREAK SPACE}")[0].count("\n") + 1
        return f"line {line}: it holds a no-break space, as text from a web page does. Retype it."
    if "for the tag" in described or "scanning a tag" in described:
        return f'line {line}: a formula with ! needs quotes, as in "!A & B".'
    if error.context_mark and error.context_mark.line + 1 != line:
        opened = error.context_mark.line + 1
        return f"line {line}: {error.problem}. Check the indents and brackets from line {opened}."
    return f"line {line}: {error.problem}."
