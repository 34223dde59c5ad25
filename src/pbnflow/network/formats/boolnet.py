"""BoolNet's `targets, factors, probabilities` and its deterministic subset, .bnet.

BoolNet accepts plain identifiers only. Other names, and a node order that the rules alone would
not give, travel in `#@` comments, which BoolNet skips. A node that is declared so is never taken
for a slip, nor for an input because it copies itself.
"""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, renamed, to_text
from pbnflow.network.formats import details
from pbnflow.network.formats.inputs import check_names, slip_in, with_inputs
from pbnflow.network.formats.limits import identifiers, require_deterministic
from pbnflow.network.model import Network
from pbnflow.network.parser import FUNCTIONS, NAME, RESERVED, TEMPORAL, parse_expression
from pbnflow.network.rule import Rule

_GENE_WORDS = "target|gene|node|species|variable|component|name|protein|output"
_RULE_WORDS = "factor|function|rule|formula|logic|expression|equation|update|regulat|input"
_HEADER = re.compile(
    rf'["\s]*(?:[a-z]+[ _])?(?:{_GENE_WORDS})s?(?:[ _][a-z]+)?["\s]*[,;\s]["\s]*'
    rf'(?:[a-z]+[ _])?(?:{_RULE_WORDS})[a-z _]*(?:["\s]*[,;\t]["\s]*[a-z _]*)*["\s]*',
    re.IGNORECASE,
)
_DECLARATION = re.compile(r'#@ node (\w+) (".*")')
_CALL = re.compile(rf"\b({'|'.join(sorted(FUNCTIONS | TEMPORAL))})\s*\(", re.IGNORECASE)
_LAYOUT = "expected `gene, rule` or `gene, rule, probability`"


class _Line(NamedTuple):
    number: int
    gene: str
    function: Expression
    probability: float | None


def _fields(line: str) -> list[str]:
    """A line's cells. The separator is what follows the gene, except within quotes or brackets."""
    mark = re.match(r"[^,;\t]*\s*([,;])", line)
    separator = mark[1] if mark else "\t"
    fields, depth = [""], 0
    for piece in re.split(rf'("[^"]*"|{separator})', line):
        if piece == separator and (depth <= 0 or not _CALL.search(fields[-1])):
            fields.append("")
        else:
            fields[-1] += piece
            depth += piece.count("(") - piece.count(")")
    fields = [field.strip().removeprefix('"').removesuffix('"').strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _parse_line(number: int, line: str) -> _Line:
    fields = _fields(line)
    if len(fields) not in (2, 3):
        raise InputError(f"{_LAYOUT}, but found {len(fields)} field(s)")
    gene, formula, *rest = fields
    if not NAME.fullmatch(gene) or gene.lower() in RESERVED:
        raise InputError(f"{gene!r} cannot name a gene; use letters, digits and _ . - /")
    function = parse_expression(formula)
    try:
        return _Line(number, gene, function, float(rest[0].replace(",", ".")) if rest else None)
    except ValueError as error:
        raise InputError(f"{_LAYOUT}, but {rest[0]!r} is not a number") from error


def _rule(gene: str, lines: list[_Line], names: Mapping[str, str]) -> Rule:
    place = f"line{'s' * (len(lines) > 1)} {' and '.join(str(line.number) for line in lines)}"
    if len(lines) > 1 and any(line.probability is None for line in lines):
        raise InputError(
            f"{place}: {gene} is defined more than once. Keep one line, or give each a probability"
        )
    functions = [renamed(line.function, names) if names else line.function for line in lines]
    probabilities = [1.0 if line.probability is None else line.probability for line in lines]
    try:
        return Rule.of(zip(functions, probabilities, strict=True))
    except InputError as error:
        raise InputError(f"{place}: {gene}: {error}") from error


def _declared_names(lines: list[str]) -> dict[str, str]:
    names = {}
    for declared in filter(None, (_DECLARATION.fullmatch(line.strip()) for line in lines)):
        with suppress(ValueError):  # a damaged declaration is just a comment
            names[declared[1]] = json.loads(declared[2])
    return names


def _headings(contents: Mapping[int, str]) -> set[int]:
    """The lines of the header and of the titles above it.

    They are told from rules by their words, and by naming nothing that the rules below do.
    """
    headers = [number for number, content in contents.items() if _HEADER.fullmatch(content)]
    if not headers:
        return set()
    below = [text for n, text in contents.items() if n > headers[0] and n not in headers]
    used = set(NAME.findall(" ".join(below))) - RESERVED
    if not below:
        return {headers[0]} if "target" in contents[headers[0]].lower() else set()
    unused = [number for number in headers if used.isdisjoint(NAME.findall(contents[number]))]
    # Files that were joined repeat their header; any other line that looks like one is a rule.
    headings = {number for number in unused if contents[number] == contents[unused[0]]}
    titles = {
        number
        for number, content in contents.items()
        if number < min(headings, default=0) and used.isdisjoint(NAME.findall(content)[:1])
    }
    return headings | titles


def read(text: str) -> Network:
    lines = text.split("\n")
    contents = {number: line.partition("#")[0].strip() for number, line in enumerate(lines, 1)}
    contents = {number: content for number, content in contents.items() if content.strip(' \t,;"')}
    headings, names = _headings(contents), _declared_names(lines)
    for heading in (contents[number] for number in sorted(headings)):
        if "," in heading and not heading.lower().lstrip('" ').startswith("target"):
            logging.getLogger(__name__).warning("`%s` is read as a heading, not a rule.", heading)
    by_gene = defaultdict(list)
    for number in sorted(contents.keys() - headings):
        try:
            line = _parse_line(number, contents[number])
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error
        by_gene[names.get(line.gene, line.gene)].append(line)

    rules = {gene: _rule(gene, found, names) for gene, found in by_gene.items()}
    titles = [contents[n] for n in sorted(headings) if not _HEADER.fullmatch(contents[n])]
    comments = [line.partition("#")[2].strip() for line in lines if not line.startswith("#@")]
    network = Network(rules, list(names.values()), [*titles, *filter(None, comments)])
    check_names(network, names.values(), "{0}, {0}")
    return with_inputs(details.restored(network, lines), genes=names.values())


def _needs_declarations(network: Network, names: Mapping[str, str]) -> bool:
    """Would the rules alone read back as another network, or as a slip?"""
    plain = Network(network.rules)
    if tuple(names.values()) != plain.nodes or with_inputs(plain) != plain:
        return True
    return slip_in(plain, declared=()) is not None


def _text(network: Network, probabilities: bool) -> str:
    names = identifiers(network, RESERVED | FUNCTIONS | TEMPORAL)
    lines = ["targets, factors" + ", probabilities" * probabilities]
    lines += [f"# {line}" for note in network.notes for line in note.splitlines()]
    if _needs_declarations(network, names):
        lines += [f"#@ node {name} {json.dumps(node)}" for node, name in names.items()]
    lines += details.comments(network)
    for gene, rule in network.rules.items():
        for function, probability in rule.choices:
            line = f"{names[gene]}, {to_text(renamed(function, names))}"
            lines.append(line + f", {probability!r}" * probabilities)
    return "\n".join(lines) + "\n"


def write(network: Network) -> str:
    return _text(network, probabilities=True)


def write_bnet(network: Network) -> str:
    require_deterministic(network, ".bnet")
    return _text(network, probabilities=False)
