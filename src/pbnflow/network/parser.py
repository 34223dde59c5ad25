"""Reading Boolean expressions and patterns from text. Nothing is ever evaluated."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, Gate, at_least, joined, negation

MAX_DEPTH = 100
MAX_SIZE = 2_000_000
MAX_COUNTED = 32  # operands of maj, sumgt and their kin, whose plain form grows quickly
NAME = re.compile(r"\w[\w.\-/:+']*")
_WORD = rf"{NAME.pattern}|&&?|\|\|?|==?|\S"
_OPERATORS = {"~": "!", "not": "!", "&&": "&", "and": "&", "||": "|", "or": "|", "==": "="}
_CONSTANTS = {"0": False, "1": True, "false": False, "true": True}
_COUNTERS = ("sumgt", "sumlt", "sumis")
FUNCTIONS = frozenset({"all", "any", "maj", *_COUNTERS})
TEMPORAL = frozenset({"timeis", "timegt", "timelt"})
RESERVED = frozenset({"not", "and", "or", *_CONSTANTS})
_ASSIGNMENT = re.compile(r"\s*(=*[^=]+?)\s*=\s*([01])\s*(?:,|$)")


def within_limits(expression: Expression) -> Expression:
    if isinstance(expression, Gate) and expression.depth > MAX_DEPTH:
        raise InputError(f"the rule nests more than {MAX_DEPTH} levels deep; simplify it")
    if isinstance(expression, Gate) and expression.size > MAX_SIZE:
        raise InputError(f"in AND, OR and NOT the rule takes over {MAX_SIZE:,} names; split it")
    return expression


def _called(function: str, arguments: list[Expression]) -> Expression:
    """One of BoolNet's functions, in AND, OR and NOT."""
    if function in ("all", "any"):
        return joined("&" if function == "all" else "|", arguments)
    if len(arguments) > MAX_COUNTED + (function in _COUNTERS):
        raise InputError(f"{function} can count up to {MAX_COUNTED} operands")
    if function == "maj":
        return at_least(len(arguments) // 2 + 1, arguments)
    *operands, last = arguments
    if isinstance(last, Gate) or not (isinstance(last, bool) or last.isdecimal()):
        raise InputError(f"{function} must end with a whole number, as in {function}(A, B, C, 2)")
    above, below = at_least(int(last) + 1, operands), negation(at_least(int(last), operands))
    if function == "sumis":
        return negation(joined("|", [above, below]))
    return above if function == "sumgt" else below


@dataclass
class _Bracket:
    """An open bracket: an OR of ANDs so far, and whether a NOT awaits the next operand."""

    function: str = ""
    arguments: list[Expression] = field(default_factory=list)
    terms: list[list[Expression]] = field(default_factory=lambda: [[]])
    negate: bool = False

    def add(self, operand: Expression) -> None:
        self.terms[-1].append(negation(operand) if self.negate else operand)
        self.negate = False

    def end_argument(self) -> None:
        self.arguments.append(joined("|", (joined("&", term) for term in self.terms)))
        self.terms = [[]]

    def close(self) -> Expression:
        self.end_argument()
        return within_limits(_called(self.function or "all", self.arguments))


class _Reader:
    """Takes words one at a time, without recursion, so that no nesting can exhaust the stack."""

    def __init__(self, words: list[str], names: dict[str, str], outermost: _Bracket) -> None:
        self.words = ["", *reversed(words)]
        self.names = names  # words that are names whatever they look like
        self.brackets = [outermost]

    def read(self) -> Expression:
        self._operand()
        while word := self.words.pop():
            self._after_operand(word)
        if len(self.brackets) > 1:
            raise InputError("a ( is never closed")
        return self.brackets[0].close()

    def _operand(self) -> None:
        while word := self.words.pop():
            token = _OPERATORS.get(word.lower(), word.lower())
            opens = self.words[-1] == "("
            if word in self.names:
                return self.brackets[-1].add(self.names[word])
            if token == "!":
                self.brackets[-1].negate ^= True
            elif token == "(":
                self.brackets.append(_Bracket())
            elif opens and token in FUNCTIONS:
                self.words.pop()
                self.brackets.append(_Bracket(token))
            elif self.words[-1] == "[" or (opens and token in TEMPORAL):
                raise InputError(f"{word} uses a time delay or the clock; add a node for each step")
            elif NAME.fullmatch(word):
                return self.brackets[-1].add(_CONSTANTS.get(token, word))
            else:
                raise InputError(f"expected a name, 0, 1, ! or ( but found {word!r}")
        raise InputError("the rule ends where a name or constant should follow")

    def _after_operand(self, word: str) -> None:
        token, bracket = _OPERATORS.get(word.lower(), word), self.brackets[-1]
        if token == "&":
            self._operand()
        elif token == "|":
            bracket.terms.append([])
            self._operand()
        elif token == "," and bracket.function:
            bracket.end_argument()
            self._operand()
        elif token == "=" and self.brackets[0].function and self.words[-1] in ("0", "1"):
            bracket.negate = self.words.pop() == "0"
            bracket.add(bracket.terms[-1].pop())
        elif token == ")" and len(self.brackets) > 1:
            self.brackets.pop()
            self.brackets[-1].add(bracket.close())
        elif token == ")":
            raise InputError("a ) has no matching (")
        else:
            raise InputError(f"expected & or | but found {word!r}")


def parse_expression(text: str) -> Expression:
    """A rule. NOT binds tighter than AND, and AND tighter than OR."""
    return _Reader(re.findall(_WORD, text), {}, _Bracket()).read()


def parse_formula(text: str, known: Iterable[str] = ()) -> Expression:
    """What a user asks for: a rule in which `A=0` means `!A` and a comma means AND.

    A name may hold any character if it is among those `known`, or stands in quotes.
    """
    odd = sorted((name for name in known if not NAME.fullmatch(name)), key=len, reverse=True)
    whole = "|".join([r'"[^"]+"', r"'[^']+'", *(rf"{re.escape(name)}(?!\w)" for name in odd)])
    found = re.findall(rf"({whole})|({_WORD})", text, re.IGNORECASE)
    names = {name: _unquoted(name) for name, _ in found if name}
    return _Reader([name or word for name, word in found], names, _Bracket("all")).read()


def parse_pattern(text: str, role: str) -> list[tuple[str, int]]:
    """The names and values in `A=1,B=0`. A name ends at its `=`, so it may hold commas."""
    if _ASSIGNMENT.sub("", text).strip():
        raise InputError(f"{role}: write {text!r} as NAME=0 or NAME=1, joined by commas.")
    return [(_unquoted(name), int(value)) for name, value in _ASSIGNMENT.findall(text)]


def _unquoted(name: str) -> str:
    return name[1:-1] if name[0] == name[-1] and name[0] in "\"'" else name
