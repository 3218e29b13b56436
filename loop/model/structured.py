"""Replies in JSON. One pydantic model gives both the schema that is sent and the reading."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, cast

from pydantic import (
    BeforeValidator,
    Field,
    OnErrorOmit,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    create_model,
    field_validator,
)
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import PydanticUseDefault, core_schema

from loop.model.base import Schema
from loop.model.replies import read_json
from loop.model.unwrapping import unwrapped
from loop.types import Frozen

T = TypeVar("T")

Word = Annotated[str, BeforeValidator(lambda given: given if given is None else str(given).strip())]
"""A label, which a model may write as a number."""
Texts = Annotated[
    tuple[OnErrorOmit[T], ...],
    BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given]),
]
"""A list of strings. A single one may stand for it, and what is not a string is left out."""


class Reply(Frozen):
    """What a model is to answer, or a part of that. The class's `title` names the schema.

    The schema requires every field. In reading, a field with a default may also be missing, or
    hold any kind of nothing: null, "", 0 or [].
    """

    unasked: ClassVar[frozenset[str]] = frozenset()
    """Fields that the schema leaves out."""
    lenient: ClassVar[bool] = False
    """Whether a field that cannot be read takes its default, instead of voiding the reply."""

    @classmethod
    @lru_cache(maxsize=32)  # It is needed to ask, and again to read.
    def shape(cls) -> Schema:
        schema = cls.model_json_schema(
            schema_generator=_StrictSchema, union_format="primitive_type_array"
        )
        name = cls.model_config.get("title") or cls.__name__
        return Schema(name=name, definition=_inlined(schema, schema.pop("$defs", {})))

    @classmethod
    def read(cls, text: str, shown: str = "") -> Self | None:
        """The reply in what a model wrote about `shown`, or None if there is no valid one."""
        try:
            return cls.model_validate(read_json(unwrapped(text, cls.shape()), shown))
        except ValidationError:
            return None

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(
        cls, value: object, validate: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> object:
        try:
            return validate(value)
        except ValidationError:
            if (value and not cls.lenient) or cls.model_fields[info.field_name or ""].is_required():
                raise
            raise PydanticUseDefault from None


class Keyed(Reply, Generic[T]):
    """An object whose keys are known only at run time, such as criteria or line numbers."""

    lenient = True

    @classmethod
    def of(cls, title: str, types: Mapping[str, Any]) -> type[Self]:
        """The model with these keys, each with its type."""
        fields: dict[str, Any] = {
            f"key{place}": (kind, Field(None, alias=key))
            for place, (key, kind) in enumerate(types.items())
        }
        return create_model(title, __base__=cls, **fields)

    def entries(self) -> dict[str, T]:
        """The keys that were answered readably, with their values."""
        fields = type(self).model_fields
        return {cast(str, fields[name].alias): value for name, value in self if value is not None}


def steer(**keywords: Any) -> Any:
    """An annotation that adds JSON Schema keywords, such as `maxLength`, and validates nothing.

    They hold a small model's constrained decoding in bounds. Hosted models are not sent them.
    """
    return Field(json_schema_extra=keywords)


def one_of(names: Iterable[str], *, or_null: bool = False) -> WithJsonSchema:
    """An annotation that offers these choices for a string, and validates nothing.

    Gemini refuses "" as a choice, so one that may be left open takes `or_null`.
    """
    choices = {"type": "string", "enum": list(names)}
    return WithJsonSchema({"anyOf": [choices, {"type": "null"}]} if or_null else choices)


class _StrictSchema(GenerateJsonSchema):
    """Requires every key and allows no other, as strict providers demand."""

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        unasked = getattr(schema["cls"], "unasked", ())
        fields = super().model_schema(schema)["properties"]
        asked = {name: field for name, field in fields.items() if name not in unasked}
        return {
            "type": "object",
            "properties": asked,
            "required": list(asked),
            "additionalProperties": False,
        }

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        return {"type": "number"}


def _inlined(node: JsonSchemaValue, definitions: JsonSchemaValue) -> JsonSchemaValue:
    """Without references, which some servers cannot follow, or titles and docstrings."""
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    plain = {key: value for key, value in node.items() if key not in {"title", "description"}}
    if fields := node.get("properties"):
        plain["properties"] = {name: _inlined(each, definitions) for name, each in fields.items()}
    if "items" in node:
        plain["items"] = _inlined(node["items"], definitions)
    if "anyOf" in node:
        plain["anyOf"] = [_inlined(each, definitions) for each in node["anyOf"]]
    return plain
