"""A user's table of the gene that each probe, transcript or other ID belongs to."""

import pandas as pd

from pbnflow.data.grid import read_grid
from pbnflow.data.sheets import Sheet, titled
from pbnflow.errors import InputError, listing

_TITLE = r".*(symbol|name|gene|probe|transcript).*|id"
_VERSION = r"(?<=\d{4})\.\d+(\|.*)?$"
_KEY_COLUMNS = 3  # the IDs are sought in so many first columns


def look_up_rows(labels: Sheet, path: str) -> Sheet:
    """What the table says about each row of the counts, by the IDs that both have."""
    cells = _read(path)
    keys = _without_versions(cells.iloc[:, :_KEY_COLUMNS])
    own = _without_versions(labels.cells)
    ids = max(own, key=lambda ids: max(ids.isin(column).sum() for column in keys))
    shared = [ids.isin(column).sum() for column in keys]
    if not any(shared):
        raise InputError(
            f"{path} ({listing(keys[0], 3)}) has none of the names in {labels.origin} "
            f"({listing(ids, 3)}). Give the table of this platform or annotation."
        )
    key = shared.index(max(shared))
    names = cells.iloc[:, [k for k in range(cells.shape[1]) if k != key]].set_axis(keys[key])
    found = names[~names.index.duplicated()].reindex(ids)
    return Sheet(found.fillna("").set_axis(ids.index), path)


def _read(path: str) -> pd.DataFrame:
    grid = read_grid(path)

    def is_header(row: list[str]) -> bool:
        return sum(titled(title, _TITLE) and not title[-1].isdigit() for title in row) > 1

    line = grid.header_line(is_header)
    if is_header(grid.head[line]):
        return grid.table(line).fillna("")
    return grid.below(line - 1).fillna("").rename(columns=lambda k: f"name {k + 1}")


def _without_versions(cells: pd.DataFrame) -> list[pd.Series]:
    return [names.str.replace(_VERSION, "", regex=True) for _, names in cells.items()]
