"""What the .bnd and the .cfg share: comments, and the order of operators."""

import re
from collections.abc import Callable

from pbnflow.network.formats.cases import Cases
from pbnflow.network.formats.infix import read_formula

_PRECEDENCE = ("?", "^", "|", "&", "== !=", "< <= > >=", "+ -", "* /")
_COMMENT_OR_TEXT = re.compile(r'"(?:\\.|[^"\\])*"|/\*.*?\*/|(?://|#)[^\n]*', re.DOTALL)


def stripped(text: str) -> str:
    """Without comments and descriptions, and with every line where it was."""
    return _COMMENT_OR_TEXT.sub(lambda match: " " + "\n" * match[0].count("\n"), text)


def line_of(text: str, position: int) -> int:
    """The line of the first visible character from this position on."""
    return text.count("\n", 0, len(text) - len(text[position:].lstrip())) + 1


def value_of(formula: str, meaning: Callable[[str], Cases]) -> Cases:
    return read_formula(formula, _PRECEDENCE, meaning)
