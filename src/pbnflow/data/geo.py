"""GEO's own files: the samples in a SOFT file or a series matrix, and the latter's table."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from pbnflow.data.expression import ExpressionTable
from pbnflow.data.grid import Grid
from pbnflow.data.sheets import Sheet, folded, sheet_of
from pbnflow.data.values import missing
from pbnflow.errors import InputError, listing

SampleFields = dict[str, list[str]]  # the lines of one sample, by their names after !Sample_
SEVERAL = " | "  # between the values of a characteristic that a sample has more than once
_NEXT_PAIR = r";\s*(?=[^:;]+:\s)"  # in a line such as "age: 45; sex: female"
_TABLE_BEGIN = "!series_matrix_table_begin"


def is_soft(grid: Grid) -> bool:
    return grid.lines[min(grid.head) - 1].startswith(("^DATABASE", "^SERIES", "^SAMPLE"))


def is_series_matrix(grid: Grid) -> bool:
    return next(iter(grid.head.values()))[0].startswith(("!Series_", "!Sample_", _TABLE_BEGIN))


def _soft_samples(lines: list[str]) -> dict[str, SampleFields]:
    samples: dict[str, SampleFields] = {}
    fields: SampleFields = defaultdict(list)
    for line in lines:
        name, _, value = (part.strip() for part in line.partition("="))
        if name == "^SAMPLE":
            fields = samples[value] = defaultdict(list)
        elif name.startswith("!Sample_"):
            fields[name.removeprefix("!Sample_")].append(value)
    return samples


def _matrix_samples(lines: list[str]) -> dict[str, SampleFields]:
    columns: dict[int, SampleFields] = defaultdict(lambda: defaultdict(list))
    described = (line for line in lines if line.lstrip('"').startswith("!Sample_"))
    for name, *values in csv.reader(described, delimiter="\t"):
        for position, value in enumerate(values):
            columns[position][name.removeprefix("!Sample_")].append(value.strip())
    return {name: fields for fields in columns.values() for name in fields["geo_accession"] if name}


def sample_sheet(grid: Grid) -> Sheet:
    """One row a sample: its accession, title, source, description and characteristics."""
    samples = _soft_samples(grid.lines) if is_soft(grid) else _matrix_samples(grid.lines)
    if not samples:
        raise InputError(f"{grid.origin} lists no samples. Delete it and download it again.")
    titles: dict[str, str] = {}  # each key's first spelling
    rows, repeated = [], set()
    for fields in samples.values():
        row = {
            "title": " ".join(fields["title"]),
            "source name": " ".join(fields["source_name_ch1"]),
        }
        for key, values in _characteristics(fields).items():
            title = titles.setdefault(folded(key), key)
            row[title] = SEVERAL.join(values)
            if len(values) > 1:
                repeated.add(title)
        # Submitters often put the name of the sample's column in their own table here.
        if fields["description"]:
            row.setdefault(
                titles.setdefault("description", "description"), fields["description"][0]
            )
        rows.append(row)
    sheet = sheet_of(pd.DataFrame(rows, pd.Index(samples, name="sample")), grid.origin)
    note = (
        f"Some samples have several values of {listing(sorted(repeated))}, joined by '{SEVERAL}'."
    )
    return Sheet(sheet.cells, sheet.origin, (note,) if repeated else ())


def _pairs(fields: SampleFields) -> Iterator[tuple[str, str]]:
    """Each characteristic, and what marks it as the second channel's of a two-colour array."""
    for name, channel in (("characteristics_ch1", ""), ("characteristics_ch2", ":ch2")):
        for line in filter(None, fields[name]):
            yield from ((pair, channel) for pair in re.split(_NEXT_PAIR, line))


def _characteristics(fields: SampleFields) -> dict[str, list[str]]:
    spellings: dict[str, str] = {}
    found = defaultdict(list)
    for line, channel in _pairs(fields):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if not (key and colon):
            key, value = "characteristics", value or key
        elif folded(key) in ("sample", "title", "source name"):
            key += " (characteristic)"
        key += channel
        found[spellings.setdefault(folded(key), key)].append(value)
    return {key: list(dict.fromkeys(values)) for key, values in found.items()}


def matrix_table(grid: Grid) -> ExpressionTable:
    """The table of a series matrix, without the probes that some sample lacks."""
    marks = (k for k, line in enumerate(grid.lines) if line.lstrip('"').startswith(_TABLE_BEGIN))
    begin = next(marks, len(grid.lines))
    rows = [line for line in grid.lines[begin + 1 :] if line.strip()]
    if not rows or "!series_matrix_table_end" not in rows.pop():
        raise InputError(f"{grid.origin}: the table is cut short. Download it again.")
    if len(rows) < 2:
        raise InputError(
            f"{grid.origin} holds no values, as is usual for sequencing. Give it as samples, "
            "with the series' supplementary table as counts."
        )
    cells = Grid(grid.origin, "\n".join(rows), "\t").table(1, text=False)
    cells.index += begin + 1
    gaps = missing(cells).any(axis=1)
    note = f"Left out {gaps.sum():,} row(s) with missing values: {listing(cells.iloc[:, 0][gaps])}."
    return ExpressionTable(cells[~gaps], grid.origin, (note,) if gaps.any() else ())
