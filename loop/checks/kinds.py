"""The closed set of checks, and what each asks for.

A model may choose among them; nothing it writes is executed.
"""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from loop.text.languages import language_code, language_name
from loop.types import Frozen, Notice, Values

Unit = Literal[
    "words",
    "characters",
    "lines",
    "sentences",
    "paragraphs",
    "stanzas",
    "bullets",
    "headings",
    "emoji",
    "bold",
]

Each = Literal["item", "line", "sentence", "paragraph"]

MAX_TEXT_CHARACTERS = 1000
MAX_POEMS = 20
NUMBERED_PART = re.compile(r"(paragraph|line|sentence) (-1|[1-9]\d{0,2})")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("the text is empty")
    return text


def _check_order(low: int | None, high: int | None) -> None:
    if low is not None and high is not None and low > high:
        raise ValueError("min is above max")


Bound = Annotated[int, Field(ge=0)]
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS), AfterValidator(_not_blank)]


class Scoped(Frozen):
    """A check on the whole reply, or else on each of its units of one kind, or on one part."""

    each: Each | None = None
    part: Text | None = None
    """A heading or label, `title`, or `paragraph 2`, where -1 is the last."""


class Count(Scoped):
    kind: Literal["count"] = "count"
    unit: Unit
    min: Bound | None = None
    max: Bound | None = None

    @model_validator(mode="after")
    def _can_be_met_and_missed(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("a count needs min or max")
        _check_order(self.min, self.max)
        return self


class Contains(Scoped):
    kind: Literal["contains"] = "contains"
    text: Text
    min: Bound | None = None
    max: Bound | None = None
    exact: bool | None = None
    """Set where the text's regular inflections, such as its plural, do not count as it."""

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        _check_order(self.min, self.max)
        return self


class Edge(Scoped):
    kind: Literal["starts_with", "ends_with"]
    text: Text


class OneOf(Frozen):
    """The whole reply is one of these answers."""

    kind: Literal["one_of"] = "one_of"
    answers: Annotated[tuple[Text, ...], Field(min_length=1, max_length=50)]


class Json(Frozen):
    kind: Literal["json"] = "json"


class Title(Frozen):
    kind: Literal["title"] = "title"
    text: Text | None = None


class Case(Frozen):
    kind: Literal["case"] = "case"
    case: Literal["lower", "upper"]


class Language(Frozen):
    kind: Literal["language"] = "language"
    language: Text


class Acrostic(Frozen):
    kind: Literal["acrostic"] = "acrostic"
    text: Text


class Form(Frozen):
    kind: Literal["form"] = "form"
    name: Annotated[str, AfterValidator(_not_blank)]
    poems: Annotated[int, Field(ge=0, le=MAX_POEMS)] | None = None
    """How many poems there are to be, each in this form. None is one, and 0 any number."""


Check = Annotated[
    Count | Contains | Edge | OneOf | Json | Title | Case | Language | Acrostic | Form,
    Field(discriminator="kind"),
]


def occurrences_allowed(check: Contains) -> tuple[int, int | None]:
    """The least and the most, with the defaults filled in."""
    if check.min is None:
        return int(check.max is None), check.max
    return check.min, check.max


def _bounded(kind: str, low: int, high: int | None, values: Values) -> Notice:
    if high is None:
        return Notice(code=f"{kind}_at_least", values=values | {"count": low})
    if low == high:
        return Notice(code=f"{kind}_exactly", values=values | {"count": low})
    if low == 0:
        return Notice(code=f"{kind}_at_most", values=values | {"count": high})
    return Notice(code=f"{kind}_between", values=values | {"min": low, "max": high})


def stated(check: Check) -> Notice:
    """The check as a statement, worded under `check.<code>`."""
    match check:
        case Count(max=0):
            return Notice(code="count_none", values={"unit": check.unit})
        case Count():
            return _bounded("count", check.min or 0, check.max, {"unit": check.unit})
        case Contains():
            low, high = occurrences_allowed(check)
            if plain_code := {(1, None): "contains", (0, 0): "omits"}.get((low, high)):
                return Notice(code=plain_code, values={"text": check.text})
            return _bounded("contains", low, high, {"text": check.text})
        case OneOf():
            return Notice(code="one_of", values={"answers": " / ".join(check.answers)})
        case Title(text=str(text)):
            return Notice(code="titled", values={"text": text})
        case Case():
            return Notice(code=f"{check.case}_case")
        case Language():
            code = language_code(check.language)
            name = language_name(code) if code else check.language
            return Notice(code="language", values={"language": name})
        case Form(poems=int(poems)):
            return Notice(
                code="forms" if poems else "each_form", values={"name": check.name, "count": poems}
            )
        case _:
            values = check.model_dump(exclude={"kind", "each", "part"}, exclude_none=True)
            return Notice(code=check.kind, values=values)


def scope_of(check: Check) -> Notice | None:
    """What it is a check on, worded under `scope.<code>`; None for the whole reply."""
    if not isinstance(check, Scoped) or not (check.each or check.part):
        return None
    if check.each:
        return Notice(code=check.each)
    if check.part == "title":
        return Notice(code="title")
    if numbered := NUMBERED_PART.fullmatch(check.part or ""):
        place = int(numbered[2])
        return Notice(
            code=f"{'last' if place < 0 else 'nth'}_{numbered[1]}", values={"place": place}
        )
    return Notice(code="part", values={"part": check.part or ""})
