"""Telling which sample of a sheet is which sample of a table, though tools rewrite names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import pandas as pd

from pbnflow.data.sheets import Sheet, folded, is_row_numbers, titled
from pbnflow.errors import InputError, listing

_WORD_START = re.compile(r"^|(?<=[._/\\ -])(?=[^\W_])")
_WORD_END = re.compile(r"(?=[._/\\ -]|Aligned|ReadsPerGene|$)")
_ACCESSION = re.compile(r"[A-Z]{3,}\d{5,}")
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
    """What is left of a name once an aligner, R's `make.names` and a spreadsheet have had it."""
    unpadded = re.sub(r"^x?0*(?=\d+$)|^x(?=[\d\W_])", "", _without_file_parts(name))
    return re.sub(r"[\W_]", ".", unpadded)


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


def _cuts(title: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each run of whole words that could name a sample, and what stands before and after it."""
    ends = [end.start() for end in _WORD_END.finditer(title)]
    for start in (word.start() for word in _WORD_START.finditer(title)):
        for end in (end for end in reversed(ends) if end > start):
            stem = title[start:end]
            if _ACCESSION.fullmatch(stem):
                yield stem, ("", "")  # which no other sample has, whatever surrounds it
            elif not (re.search(r"[/\\]", stem) or (start and stem.isdigit())):
                yield stem, (re.sub(r"\d+", "0", title[:start]), re.sub(r"\d+", "0", title[end:]))


def _match_stems(samples: Sequence[str], titles: Sequence[str]) -> Matching:
    """Within what a tool added to every name, such as bam. before and _S3_Aligned.out.bam after."""
    known = set(map(plain_name, samples))
    stems: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for position, title in enumerate(titles):
        for stem, surroundings in _cuts(title):
            if plain_name(stem) in known:
                stems[surroundings].setdefault(position, stem)
    commonest = max(stems.values(), key=lambda found: len(set(found.values())), default={})
    if len(set(commonest.values())) < 2:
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


def _distinct(samples: Iterable[str]) -> list[str]:
    return sorted(set(samples) - {""})


def _match_columns(columns: Sequence[pd.Series], titles: Sequence[str]) -> list[Matching]:
    """Parts of names are no evidence where some column matches whole names."""
    whole = [_match_whole(_distinct(cells), titles) for cells in columns]
    if max(map(len, whole)) > min(1, len(columns[0]) - 1):
        return whole
    stems = [_match_stems(_distinct(cells), titles) for cells in columns]
    return stems if any(stems) else whole


def most_matched(sheet: Sheet, names: Sequence[str]) -> int:
    """How many of the names the best column of the sheet has."""
    return max(map(len, _match_columns([cells for _, cells in sheet.cells.items()], names)))


def _sample_column(sheet: Sheet, titles: Sequence[str]) -> pd.Series:
    """The column that matches the table. The first stands unless another matches clearly more."""
    columns = [cells for _, cells in sheet.cells.items()]
    matchings = _match_columns(columns, titles)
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


def sample_names(
    sheet: Sheet,
    titles: Sequence[str],
    column: str | None = None,
    read: Sequence[pd.Series] = (),
) -> SampleNames:
    """Find the sheet's samples among a table's names. A sample may have several rows, as for its
    sequencing runs, if they agree in the columns that will be `read`."""
    names = sheet.column(column, "sample_column") if column else _sample_column(sheet, titles)
    is_first = names.equals(sheet.cells.iloc[:, 0])
    if read:
        names = names[~pd.concat([names, *read], axis=1, ignore_index=True).duplicated()]
    if len(twice := names[names.duplicated(keep=False) & (names != "")]):
        lines = listing(twice.index[twice == twice.iloc[0]])
        raise InputError(
            f"{sheet.origin}: {twice.iloc[0]} is on {sheet.cells.index.name}s {lines}. Name each "
            "sample once, or give another column as sample_column."
        )
    (matching,) = _match_columns([names], titles)
    for sample, candidates in matching.unclear.items():
        raise InputError(
            f"{sheet.origin}: the column of {sample} is ambiguous, as the table's names no longer "
            f"tell its samples apart ({listing(candidates)}). Use the same names in both."
        )
    notes = []
    if repeats := len(sheet.cells) - len(names):
        notes.append(f"{repeats} row(s) of the sheet repeat a sample, and were passed over.")
    if not column and not is_first:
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
