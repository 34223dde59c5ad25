"""A hash of the library code behind a step, so that editing it reruns that stage."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_SOURCE = Path(__file__).parents[2]
# Settings reach a step as values, and the frame around it computes nothing.
_EXEMPT = ("pbnflow.config", "pbnflow.jobs.job")
_TEMPLATES = _SOURCE / "pbnflow" / "report" / "templates"


def _imported_names(node: ast.AST) -> Iterator[str]:
    """What the statements under a node import, inside functions too."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield f"{child.module}"
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
        elif not isinstance(child, ast.expr):
            yield from _imported_names(child)


@cache
def _files_of(name: str) -> list[Path]:
    """The files that importing this name runs: its packages', and its own if it is a module."""
    if not name.startswith("pbnflow.") or name.startswith(_EXEMPT):
        return []
    path = _SOURCE.joinpath(*name.split("."))
    own = [file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()]
    return [*_files_of(name.rpartition(".")[0]), *own]


@cache
def _imports(path: Path) -> list[Path]:
    names = _imported_names(ast.parse(path.read_bytes()))
    return list(dict.fromkeys(file for name in names for file in _files_of(name)))


def sources_of(step: str) -> list[Path]:
    found = [_SOURCE / "pbnflow" / "jobs" / "steps" / f"{step}.py"]
    seen = set(found)
    for path in found:
        new = [module for module in _imports(path) if module not in seen]
        seen.update(new)
        found += new
    if _TEMPLATES.with_name("page.py") in found:
        found += sorted(path for path in _TEMPLATES.rglob("*") if path.is_file())
    return found


@cache
def fingerprint(step: str) -> str:
    code = b"".join(path.read_bytes() for path in sources_of(step))
    return hashlib.sha256(code).hexdigest()[:16]
