"""BoolNet's `targets, factors, probabilities` and its deterministic subset, .bnet.

BoolNet accepts plain identifiers only. Other names, and a node order that the rules alone would
not give, travel in `#@` comments, which BoolNet skips.
"""

import csv
import json
import re
from collections import defaultdict
from contextlib import suppress

from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, renamed, to_text
from pbnflow.network.formats import details
from pbnflow.network.formats.limits import identifiers, require_deterministic
from pbnflow.network.model import Network
from pbnflow.network.parser import FUNCTIONS, NAME, RESERVED, TEMPORAL, parse_expression
from pbnflow.network.rule import Rule

_HEADER = re.compile(r"\W*targets?\W+(factors?|functions?)(\W+probabilit(y|ies))?\W*$", re.I)
_DECLARATION = re.compile(r'#@ node (\w+) (".*")')
_LAYOUT = "expected `gene, rule` or `gene, rule, probability`"


def _parse_line(line: str) -> tuple[str, Expression, float | None]:
    # The separator is whatever follows the gene's name.
    mark = re.match(r"[^,;\t]*\s*([,;])", line)
    separator = mark[1] if mark else "\t"
    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(_LAYOUT) from error
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    if len(fields) not in (2, 3):
        raise InputError(f"{_LAYOUT}, but found {len(fields)} field(s)")
    if not NAME.fullmatch(fields[0]) or fields[0].lower() in RESERVED:
        raise InputError(f"{fields[0]!r} cannot name a gene; use letters, digits and _ . - /")
    function = parse_expression(fields[1])
    try:
        return fields[0], function, float(fields[2].replace(",", ".")) if fields[2:] else None
    except ValueError as error:
        raise InputError(f"the probability {fields[2]!r} is not a number") from error


def _rule(gene: str, lines: list[tuple[int, Expression, float | None]]) -> Rule:
    place = f"line{'s' * (len(lines) > 1)} {' and '.join(str(line[0]) for line in lines)}"
    if len(lines) > 1 and any(probability is None for *_, probability in lines):
        raise InputError(
            f"{place}: {gene} is defined more than once. Keep one line, or give each a probability"
        )
    try:
        return Rule.of((function, 1.0 if p is None else p) for _, function, p in lines)
    except InputError as error:
        raise InputError(f"{place}: {gene}: {error}") from error


def read(text: str) -> Network:
    lines = text.split("\n")
    header = next((n for n, line in enumerate(lines, 1) if _HEADER.match(line.split("#")[0])), 0)
    names: dict[str, str] = {}
    notes: list[str] = []
    parsed = []
    for number, line in enumerate(lines, 1):
        content, _, comment = line.partition("#")
        if declared := _DECLARATION.fullmatch(line.strip()):
            with suppress(ValueError):  # a damaged declaration is just a comment
                names[declared[1]] = json.loads(declared[2])
                continue
        if comment.strip() and not details.COMMENT.match(line):
            notes.append(comment.strip())
        if number == header or not content.strip(' \t,;"'):
            continue
        try:
            parsed.append((number, *_parse_line(content.strip())))
        except InputError as error:
            if number > header:
                raise InputError(f"line {number}: {error}") from error
            notes.append(content.strip())  # a title above the header

    by_gene = defaultdict(list)
    for number, gene, function, probability in parsed:
        by_gene[names.get(gene, gene)].append((number, renamed(function, names), probability))
    rules = {gene: _rule(gene, found) for gene, found in by_gene.items()}
    return details.restored(Network(rules, list(names.values()), notes), lines)


def _text(network: Network, probabilities: bool) -> str:
    names = identifiers(network, RESERVED | FUNCTIONS | TEMPORAL)
    lines = ["targets, factors" + ", probabilities" * probabilities]
    lines += [f"# {line}" for note in network.notes for line in note.splitlines()]
    if tuple(names.values()) != Network(network.rules).nodes:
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
