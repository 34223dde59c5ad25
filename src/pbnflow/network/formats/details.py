"""What a network holds besides its rules, as `#@ key value` comments that other tools skip."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from pbnflow.errors import InputError, listing
from pbnflow.network.model import Network, Rates

_Rate = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Details(BaseModel, defer_build=True):
    rates: dict[str, tuple[_Rate, _Rate]] = {}
    start_chances: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    genes: dict[str, tuple[str, ...]] = {}
    aliases: dict[str, str] = {}
    step_length: _Rate | None = None
    time_unit: str = ""
    inferred: bool = False


COMMENT = re.compile(rf"\s*#@ ({'|'.join(_Details.__annotations__)}) (.*)")


def comments(network: Network) -> list[str]:
    values = {key: getattr(network, key) for key in _Details.__annotations__}
    return [f"#@ {key} {json.dumps(value, default=dict)}" for key, value in values.items() if value]


def restored(network: Network, lines: Sequence[str]) -> Network:
    """The network with the details that these lines give."""
    found = [match for line in lines if (match := COMMENT.match(line))]
    if not found:
        return network
    members = ", ".join(f'"{match[1]}": {match[2]}' for match in found)
    try:
        details = _Details.model_validate_json(f"{{{members}}}")
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(["#@", *map(str, first["loc"])])
        raise InputError(f"a `{place}` comment is damaged: {first['msg']}") from error
    if unknown := sorted({*details.rates, *details.start_chances} - set(network.nodes)):
        raise InputError(f"a `#@` comment names {listing(unknown)}, which the model lacks")
    return replace(
        network,
        rates={node: Rates(*pair) for node, pair in details.rates.items()},
        start_chances={**network.start_chances, **details.start_chances},
        genes={**network.genes, **details.genes},
        aliases={**network.aliases, **details.aliases},
        step_length=details.step_length,
        time_unit=details.time_unit,
        inferred=details.inferred,
    )
