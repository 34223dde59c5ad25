"""Writing a network for MaBoSS, which runs it asynchronously."""

from collections.abc import Mapping, Sequence

from pbnflow.compiled import Floats
from pbnflow.errors import InputError
from pbnflow.network.expression import renamed, to_text
from pbnflow.network.formats.limits import identifiers
from pbnflow.network.model import Network, Rates
from pbnflow.network.parser import RESERVED
from pbnflow.network.rule import Rule

MAX_REGULATORS = 12  # of a rule with probabilities, which is written row by row
_RUN = {"max_time": 50, "time_tick": 0.5, "sample_count": 10000, "discrete_time": 0}


def _names(network: Network) -> dict[str, str]:
    return identifiers(network, {*RESERVED, "xor", "node"})


def _decisions(chances: Floats, regulators: Sequence[str]) -> str:
    if (chances == chances[0]).all():
        return repr(float(chances[0]))
    off, on = (_decisions(half, regulators[1:]) for half in chances.reshape(2, -1))
    return f"({regulators[0]} ? {on} : {off})"


def _attributes(node: str, rule: Rule, names: Mapping[str, str]) -> list[str]:
    name = names[node]
    if len(rule.functions) == 1:
        return [
            f"logic = {to_text(renamed(rule.functions[0], names))}",
            f"rate_up = @logic ? $u_{name} : 0",
            f"rate_down = @logic ? 0 : $d_{name}",
        ]
    if len(rule.regulators) > MAX_REGULATORS:
        raise InputError(
            f"{node} has probabilities and over {MAX_REGULATORS} regulators. Write .bn instead"
        )
    return [
        f"chance = {_decisions(rule.chances, [names[r] for r in rule.regulators])}",
        f"rate_up = @chance * $u_{name}",
        f"rate_down = (1 - @chance) * $d_{name}",
    ]


def write_bnd(network: Network) -> str:
    names, blocks = _names(network), []
    for node, name in names.items():
        body = "".join(f"  {line};\n" for line in _attributes(node, network.rule(node), names))
        blocks.append(f"node {name} {{\n{body}}}\n")
    return "\n".join(blocks)


def write_cfg(network: Network) -> str:
    lines = [f"{setting} = {value};" for setting, value in _RUN.items()]
    for node, name in _names(network).items():
        up, down = network.rates.get(node, Rates())
        lines.append(f"$u_{name} = {up!r}; $d_{name} = {down!r};")
        if (chance := network.start_chances.get(node)) is not None:
            lines.append(f"[{name}].istate = {float(chance)!r} [1], {1 - float(chance)!r} [0];")
    return "\n".join(lines) + "\n"
