"""Writes config.md from the settings models: python -m docs.config_reference."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pbnflow.config.analysis import PRESETS
from pbnflow.config.base import Settings, models_in
from pbnflow.config.workflow import Config

PAGE = Path(__file__).with_name("config.md")
_OPENING = """\
# Config reference

<!-- Generated from src/pbnflow/config by `python -m docs.config_reference`. -->

A misspelt or out-of-range setting is refused by name before any job starts. Paths start from the
folder of the run. Where a setting takes a list, one value may stand alone.
"""
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def _code(value: Any) -> str:
    return "`" + json.dumps(value).replace('"', "") + "`"


def _allowed(schema: dict[str, Any]) -> str:
    schema = schema.get("anyOf", [schema])[0]
    choices = schema.get("items", schema).get("enum", [])
    bounds = [f"{sign} {schema[key]:,}" for key, sign in _BOUNDS.items() if key in schema]
    return ", ".join([*map(_code, choices), *bounds])


def _sections(model: type[Settings], title: str, seen: dict[type, str]) -> Iterator[str]:
    schema, rows, parts = model.model_json_schema()["properties"], [], []
    # What names the input comes first, and the groups of further settings last.
    own = [name for name in model.__annotations__ if not model.model_fields[name].default_factory]
    for name in dict.fromkeys([*own, *model.model_fields]):
        field = model.model_fields[name]
        name = field.alias or name
        meaning = " ".join((field.description or "").split())
        for part in models_in(field.annotation):
            if part not in seen:
                seen[part] = name
                parts += _sections(part, name, seen)
            meaning += f" See [{seen[part]}](#{seen[part]})."
        default = schema[name].get("default")
        shown = "" if default in (None, [], {}) else _code(default)
        cells = f"`{name}`", "required" if field.is_required() else shown, _allowed(schema[name])
        rows.append("| " + " | ".join([*cells, meaning.strip()]) + " |\n")
    header = "| setting | default | allowed | meaning |\n|---|---|---|---|\n"
    summary = " ".join((model.__doc__ or "").split())
    yield f"## {title}\n\n{summary}\n\n{header}{''.join(rows)}"
    yield from parts


def render() -> str:
    preset = "".join(f"| `{key}` | {_code(value)} |\n" for key, value in PRESETS["paper"].items())
    closing = (
        "## preset: paper\n\nIt changes these defaults, and nothing else. "
        "[The method](method.md) says why pbnflow's own differ.\n\n"
        f"| setting | default |\n|---|---|\n{preset}"
    )
    return "\n".join([_OPENING, *_sections(Config, "Top level", {}), closing])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
