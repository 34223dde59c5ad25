"""The JSON in which the melanoma paper's authors published their models."""

import json
from collections import Counter

from pydantic import BaseModel, ValidationError

from pbnflow.errors import InputError
from pbnflow.network.formats.inputs import check_names, with_inputs
from pbnflow.network.model import Network
from pbnflow.network.parser import parse_expression
from pbnflow.network.rule import Rule


class _Function(BaseModel, defer_build=True):
    function: str
    probability: float


class _Node(BaseModel, defer_build=True):
    functions: list[_Function]


class _Model(BaseModel, defer_build=True):
    nodes: dict[str, _Node]


def _without_repeats(members: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in members).items():
        if count > 1:
            raise InputError(f"{key} is defined twice. Keep one")
    return dict(members)


def read(text: str) -> Network:
    try:
        nodes = _Model.model_validate_json(text).nodes
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "not a model"
        raise InputError(f"{place}: {first['msg']}") from error
    json.loads(text, object_pairs_hook=_without_repeats)
    rules = {}
    for gene, node in nodes.items():
        try:
            if node.functions:
                choices = [(parse_expression(f.function), f.probability) for f in node.functions]
                rules[gene] = Rule.of(choices)
        except InputError as error:
            raise InputError(f"nodes.{gene}: {error}") from error
    network = Network(rules, list(nodes))
    check_names(network, nodes, '"{0}": {{"functions": []}}')
    return with_inputs(network)
