"""Reading a table of drugs and their targets."""

import re

from pbnflow.data.sheets import MISSING, Sheet, folded
from pbnflow.errors import InputError, listing
from pbnflow.network.model import Network
from pbnflow.screens.treatments import Drug

_EFFECTS = {"inhibits": 0, "activates": 1}
DRUG_COLUMNS = ("drug", *_EFFECTS)


def names_listed(cell: str) -> list[str]:
    """The names in a cell, between commas, semicolons or bars."""
    names = (name.strip() for name in re.split(r"[,;|]", cell))
    return [name for name in names if name not in (*MISSING, "-")]


def drugs_in(sheet: Sheet, network: Network) -> list[Drug]:
    """A drug with several targets may list them in one cell, or take a row for each."""
    names = sheet.column("drug", "drugs")
    effects = [title for title in _EFFECTS if title in map(folded, sheet.cells.columns)]
    if not effects:
        raise InputError(
            f"drugs: {sheet.origin} needs a column named inhibits, activates or both, which lists "
            f"each drug's nodes. It has: {listing(sheet.cells.columns)}."
        )
    holds: dict[str, dict[str, int]] = {name: {} for name in names if name}
    for title in effects:
        for line, cell in sheet.column(title, "drugs").items():
            name, place, value = names[line], sheet.place(line), _EFFECTS[title]
            for target in [cell] if cell in network.index else names_listed(cell):
                if not name:
                    raise InputError(f"{place}: {target} has no drug beside it. Name the drug.")
                node = network.resolve(target, place)
                if holds[name].setdefault(node, value) != value:
                    raise InputError(f"{place}: {name} both inhibits and activates {node}.")
    if not holds:
        raise InputError(f"drugs: {sheet.origin} lists no drug.")
    if idle := [name for name, targets in holds.items() if not targets]:
        raise InputError(
            f"drugs: {sheet.origin} gives no node for {listing(idle)}. Name one, or drop the row."
        )
    return [Drug(name, tuple(targets.items())) for name, targets in holds.items()]
