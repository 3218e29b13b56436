"""What the judge answers: its fields, and their schema for one rubric and one draft."""

import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, OnErrorOmit, create_model
from pydantic.json_schema import SkipJsonSchema

from loop.checks.typos import Typo
from loop.model.structured import Keyed, Reply, Texts, Word, one_of, steer
from loop.rubric.model import Criterion, Rubric, is_plain
from loop.rubric.scoring import is_band, scale

_LONGEST_QUOTE = 100
_MOST_QUOTES_TO_CHOOSE_FROM = 80
_CLAUSE = re.compile(r"[^\n.!?;。！？；，\"\\]+")
_SPECIAL = re.compile(r"[+*()|\[\]{}^$]")


class Rated(Reply):
    """One criterion. The evidence comes first, so that the rating follows from it."""

    lenient = True

    evidence: Texts[str] = ()
    reasoning: Annotated[str, steer(maxLength=200)] = ""
    rating: Word = ""
    points: SkipJsonSchema[Decimal | None] = None
    """Asked for only where a level is a band of points."""
    gap: Annotated[str, steer(maxLength=300)] = ""


class _Typo(Typo):
    quote: Annotated[str, steer(maxLength=40)]
    correction: Annotated[str, steer(maxLength=40)]


_Typos = Annotated[tuple[OnErrorOmit[_Typo], ...], steer(maxItems=30)]
_Short = Annotated[str, steer(maxLength=100)]


class Claimed(Reply):
    """One claim, with a source's words or a program for code to settle it by."""

    lenient = True

    quote: _Short = ""
    about: _Short = ""
    basis: Annotated[Word, one_of(("given", "memory", "other"), or_null=True)] = ""
    evidence: _Short = ""
    supported: bool | None = None
    program: Annotated[str, steer(maxLength=300)] = ""
    stated: Annotated[Word, steer(maxLength=100)] = ""


_Claims = Annotated[tuple[OnErrorOmit[Claimed], ...], steer(maxItems=3)]
_Numbers = Annotated[Texts[int], steer(maxItems=5)]


class Answer(Reply):
    """`answer_for` narrows these fields to a rubric's criteria and a draft's quotes."""

    lenient = True
    unasked = frozenset({"answered", "gapAnalysis", "written"})

    claims: _Claims = ()
    """First, so that the judge works before it rates."""
    excerpts: _Numbers = ()
    criteria: Keyed[Rated] = Keyed()
    typos: _Typos | None = None
    author: str = ""
    weakest: str = ""
    impossible: Annotated[str, steer(maxLength=0)] = ""
    """The bound reaches only small models, which would call every rubric impossible."""
    answered: Annotated[bool | None, Field(strict=True)] = None
    """With `gap_analysis`, a shorter answer that the built-in rubric accepts."""
    gap_analysis: str = Field("", alias="gapAnalysis")
    written: str = ""
    """The whole reply, since the built-in rubric also accepts a verdict in prose."""

    @classmethod
    def read(cls, text: str, shown: str = "") -> Self:
        answer = super().read(text, shown) or cls()
        return answer.model_copy(update={"written": text})


def answer_for(
    rubric: Rubric,
    criteria: Sequence[Criterion],
    draft: str,
    *,
    authors: Collection[str],
    wants_typos: bool,
    wants_claims: bool,
    wants_excerpts: bool,
) -> type[Answer]:
    quote = _quote_from(draft)
    ratings: Any = Keyed.of("Ratings", {each.id: _rated(each, rubric, quote) for each in criteria})
    return create_model(
        "verdict",
        __base__=Answer,
        claims=(_Claims if wants_claims else SkipJsonSchema[_Claims], ()),
        excerpts=(_Numbers if wants_excerpts else SkipJsonSchema[_Numbers], ()),
        criteria=(Annotated[ratings, BeforeValidator(_by_id)], Keyed()),
        typos=(_Typos if wants_typos else SkipJsonSchema[_Typos], None),
        author=(
            Annotated[str, one_of(authors, or_null=True)] if authors else SkipJsonSchema[str],
            "",
        ),
        weakest=(SkipJsonSchema[str] if is_plain(rubric) else quote, ""),
    )


def _quote_from(draft: str) -> Any:
    """Where decoding is constrained, a quote from a short draft cannot be invented."""
    clauses = {each.strip()[:_LONGEST_QUOTE]: None for each in _CLAUSE.findall(draft)}
    choices = [_SPECIAL.sub(r"\\\g<0>", each) for each in clauses if each and each.isprintable()]
    if not 0 < len(choices) <= _MOST_QUOTES_TO_CHOOSE_FROM:
        return Annotated[str, steer(maxLength=_LONGEST_QUOTE)]
    return Annotated[str, steer(pattern=f"^({'|'.join(choices)})$")]


def _rated(criterion: Criterion, rubric: Rubric, quote: Any) -> type[Rated]:
    fields: dict[str, Any] = {
        "evidence": (Annotated[Texts[quote], steer(maxItems=2)], ()),
        "rating": (Annotated[Word, one_of(scale(criterion, rubric))], ""),
    }
    if any(map(is_band, criterion.levels)):
        low = min(level.low for level in criterion.levels)
        high = max(level.high for level in criterion.levels)
        fields["points"] = Annotated[Decimal, steer(minimum=float(low), maximum=float(high))], None
    return create_model("Rated", __base__=Rated, **fields)


def _by_id(criteria: object) -> object:
    """Some models answer with a list of entries, each with its id."""
    if isinstance(criteria, list):
        return {str(each.get("id")): each for each in criteria if isinstance(each, Mapping)}
    return criteria
