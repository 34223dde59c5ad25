"""Telling which sample of a sheet is which sample of a table, though tools rewrite names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import pandas as pd

from pbnflow.data.sheets import Sheet, folded, is_row_numbers, titled
from pbnflow.errors import InputError, listing

_WORD_END = re.compile(r"(?<=[^\W_])(?=[._/ -]|Aligned|ReadsPerGene)")
_NEARLY_AS_MANY = 0.75


@dataclass
class Matching:
    positions: dict[str, int] = field(default_factory=dict)
    """For each sample, where the table has it."""
    unclear: dict[str, list[str]] = field(default_factory=dict)
    """For a sample that cannot be placed with certainty, the names that it might have there."""

    def __len__(self) -> int:
        return len(self.positions) + len(self.unclear)


@dataclass(frozen=True)
class SampleNames:
    """A sheet's samples, and their places among a table's names."""

    by_line: pd.Series
    positions: dict[str, int]
    notes: tuple[str, ...]


@lru_cache(2**16)
def _without_file_parts(name: str) -> str:
    return re.sub(r"^.*[/\\]|(\.sorted)?\.(bam|sam|cram)$", "", folded(name))


@lru_cache(2**16)
def plain_name(name: str) -> str:
    """What is left of a name once an aligner and R's `make.names` have had it."""
    return re.sub(r"[\W_]", ".", re.sub(r"^x(?=[\d\W_])", "", _without_file_parts(name)))


def _grouped(names: Iterable[tuple[int, str]], key: Callable[[str], str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for position, name in names:
        groups[key(name)].append(position)
    return groups


def _opposed(sample: str, title: str) -> bool:
    """Whether one has + where the other has -, as CD4+ and CD4- do."""
    backwards = (reversed(_without_file_parts(name)) for name in (sample, title))
    return any(set(pair) == {"+", "-"} for pair in zip(*backwards, strict=False))


def _match_whole(samples: Sequence[str], titles: Sequence[str]) -> Matching:
    """Under the same name if there is one, else under ever looser spellings."""
    matching, free = Matching(), dict(enumerate(titles))
    for key in (str, folded, _without_file_parts, plain_name):
        waiting = [s for s in samples if s not in matching.positions and s not in matching.unclear]
        if not waiting:
            break
        columns, rows = _grouped(free.items(), key), _grouped(enumerate(waiting), key)
        for name, namesakes in rows.items():
            for sample in (waiting[k] for k in namesakes if name in columns):
                found = [k for k in columns[name] if not _opposed(sample, titles[k])]
                # R tells apart the names that it has made equal by adding .1 to the later one.
                if found and key is plain_name and f"{name}.1" not in rows:
                    found += columns.get(f"{name}.1", [])
                if len(found) == 1 and len(namesakes) == 1:
                    matching.positions[sample] = found[0]
                    del free[found[0]]
                elif found:
                    matching.unclear[sample] = [titles[k] for k in found]
    return matching


def _cuts(title: str) -> Iterator[tuple[str, str]]:
    for end in _WORD_END.finditer(title):
        yield title[: end.start()], title[end.start() :]


def _match_stems(samples: Sequence[str], titles: Sequence[str]) -> Matching:
    """By the ending that a tool gave every name, such as STAR's _Aligned.out.bam."""
    known = set(map(plain_name, samples))
    stems: dict[str, dict[int, str]] = defaultdict(dict)
    for position, title in enumerate(titles):
        for stem, ending in _cuts(title):
            if plain_name(stem) in known:
                stems[ending][position] = stem
    commonest = max(stems.values(), key=len, default={})
    if len(commonest) < 2:
        return Matching()
    rivals = (found for found in stems.values() if len(found) > 1 and found is not commonest)
    shortened = dict(enumerate(titles))
    for found in (*rivals, commonest):
        shortened.update(found)
    matching = _match_whole(samples, list(shortened.values()))
    for sample in matching.unclear:
        same = (k for k, stem in shortened.items() if plain_name(stem) == plain_name(sample))
        matching.unclear[sample] = [titles[k] for k in same]
    return matching


def match(samples: Iterable[str], titles: Sequence[str]) -> Matching:
    distinct = sorted(set(samples) - {""})
    return _match_whole(distinct, titles) or _match_stems(distinct, titles)


def most_matched(sheet: Sheet, names: Sequence[str]) -> int:
    """How many of the names the best column of the sheet has."""
    return max(len(match(cells, names)) for _, cells in sheet.cells.items())


def _sample_column(sheet: Sheet, titles: Sequence[str]) -> pd.Series:
    """The column that matches the table. The first stands unless another matches clearly more."""
    columns = [cells for _, cells in sheet.cells.items()]
    matchings = [match(cells, titles) for cells in columns]
    enough = _NEARLY_AS_MANY * max(map(len, matchings))
    contenders = [k for k, matching in enumerate(matchings) if len(matching) >= enough]
    named = [k for k in contenders if not is_row_numbers(columns[k])]
    if not enough:
        return next((columns[k] for k in named[:1] if columns[k].is_unique), columns[0])
    if named[:1] == [0]:
        return columns[0]
    called_so = [k for k in named if titled(columns[k].name, "sample.*")]
    best, *rivals = sorted(called_so or contenders, key=lambda k: -len(matchings[k]))
    places = columns[best].map(matchings[best].positions)
    for rival in rivals:
        if (places - columns[rival].map(matchings[rival].positions)).abs().max() > 0:
            raise InputError(
                f"{sheet.origin}: both {columns[best].name!r} and {columns[rival].name!r} could "
                "name the samples, and they disagree. Name the right one as sample_column."
            )
    return columns[best]


def sample_names(sheet: Sheet, titles: Sequence[str], column: str | None = None) -> SampleNames:
    """Find the sheet's samples among a table's names."""
    names = sheet.column(column, "sample_column") if column else _sample_column(sheet, titles)
    if len(twice := names[names.duplicated(keep=False) & (names != "")]):
        lines = listing(twice.index[twice == twice.iloc[0]])
        raise InputError(
            f"{sheet.origin}: {twice.iloc[0]} is on {sheet.cells.index.name}s {lines}. Name each "
            f"sample once under {names.name!r}, or give another column as sample_column."
        )
    matching = match(names, titles)
    for sample, candidates in matching.unclear.items():
        raise InputError(
            f"{sheet.origin}: the column of {sample} is ambiguous, as the table's names no longer "
            f"tell its samples apart ({listing(candidates)}). Use the same names in both."
        )
    notes = []
    if not column and not names.equals(sheet.cells.iloc[:, 0]):
        notes.append(f"The sheet's column {names.name!r} names the samples: it matches the table.")
    rewritten = [
        f"{titles[position]} as {sample}"
        for sample, position in matching.positions.items()
        if _without_file_parts(titles[position]) != _without_file_parts(sample)
    ]
    if rewritten:
        notes.append(f"{len(rewritten)} sample(s) matched by similar names: {listing(rewritten)}.")
    return SampleNames(names, matching.positions, tuple(notes))


def by_sample(sheet: Sheet, known: Sequence[str] = (), column: str | None = None) -> pd.DataFrame:
    """The sheet's other columns by sample, under the spelling in `known` where that has it."""
    names = sample_names(sheet, known, column)
    respelt = {sample: known[position] for sample, position in names.positions.items()}
    spelt = names.by_line.map(lambda name: respelt.get(name, name))
    others = [
        position
        for position, (_, cells) in enumerate(sheet.cells.items())
        if not cells.equals(names.by_line) and not (position == 0 and is_row_numbers(cells))
    ]
    return sheet.cells.iloc[:, others].set_axis(pd.Index(spelt, name="sample"))[spelt.values != ""]
