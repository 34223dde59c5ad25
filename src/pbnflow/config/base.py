"""The base of every settings model, and the way a refused setting is reported."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from pbnflow.errors import InputError, suggestion

Item = TypeVar("Item")
OneOrMore = Annotated[
    tuple[Item, ...], BeforeValidator(lambda v: v if isinstance(v, list | tuple) else [v])
]
# YAML reads a bare On or No as a Boolean; the sample sheet's reader knows those spellings.
Label = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, int | float) else v)]
Bit = Annotated[Literal[0, 1], BeforeValidator(lambda v: int(v) if isinstance(v, bool) else v)]
GenePattern = dict[Label, Bit]
InputFile = Annotated[str, "a file or folder that the run reads"]
Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Validate, naming each refused setting by its full path."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError("\n".join(_explain(cls, e) for e in error.errors())) from None

    def plain(self, *names: str) -> dict[str, Any]:
        """These settings, or else all of them, as JSON values."""
        return self.model_dump(mode="json", include=set(names) or None)


def models_in(annotation: Any) -> Iterator[type[Settings]]:
    """The settings models that a field's type mentions."""
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)


def _explain(model: type[Settings], error: Any) -> str:
    # A part in angle brackets is the tag of a union's member, which the user did not write.
    path = [str(part) for part in error["loc"] if not str(part).startswith(("<", "["))]
    place = ".".join(path) or "config"
    if error["type"] == "extra_forbidden":
        for part in path[:-1]:
            if field := model.model_fields.get(part):
                model = next(models_in(field.annotation), model)
        return f"{place}: no such setting. {suggestion(path[-1], model.model_fields)}"
    if error["type"] == "missing":
        return f"{place}: this setting is required."
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}."
    return f"{place}: {error['msg'].replace('Input should', 'must')}; found {error['input']!r}."
