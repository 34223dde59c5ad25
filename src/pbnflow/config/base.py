"""The base of every settings model, and the way a refused setting is reported."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar, cast, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
)

from pbnflow.errors import InputError, suggestion

_BIT_WORDS = {"0": 0, "off": 0, "no": 0, "false": 0, "1": 1, "on": 1, "yes": 1, "true": 1}


class _InputPath(str):
    """The value of an `InputFile` setting, which `files_in` knows by its type."""


Item = TypeVar("Item")
OneOrMore = Annotated[
    tuple[Item, ...], BeforeValidator(lambda v: v if isinstance(v, list | tuple) else [v])
]
# YAML reads a bare 1 or true as a number or a Boolean; the sample sheet's reader matches those.
Label = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, int | float) else v)]
Bit = Annotated[Literal[0, 1], BeforeValidator(lambda v: _BIT_WORDS.get(str(v).lower(), v))]
GenePattern = dict[Label, Bit]
InputFile = Annotated[str, AfterValidator(_InputPath)]  # a file or folder that the run reads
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

    @classmethod
    def partial(cls, values: Mapping[str, Any]) -> Self:
        """Settings that hold these fields alone. Reading another raises AttributeError."""
        settings = cast(Self, cls.model_construct())
        vars(settings).clear()
        for name, field in cls.model_fields.items():
            if (key := field.alias or name) in values:
                adapter = TypeAdapter[Any](field.rebuild_annotation())
                vars(settings)[name] = adapter.validate_python(values[key])
        return settings

    def plain(self, *names: str) -> dict[str, Any]:
        """These settings, or else all of them, as JSON values."""
        return self.model_dump(mode="json", include=set(names) or None)


def files_in(value: object) -> Iterator[str]:
    """The paths that the `InputFile` settings in a value name."""
    if isinstance(value, _InputPath):
        yield str(value)
    elif isinstance(value, Settings):
        yield from files_in(vars(value))
    elif isinstance(value, dict | tuple | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from files_in(part)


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
    if error["input"] is None:
        return f"{place}: it has no value. Give one, or remove the line."
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}."
    return f"{place}: {error['msg'].replace('Input should', 'must')}; found {error['input']!r}."
