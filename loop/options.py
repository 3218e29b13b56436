"""What a caller can set on a loop, and what that adds to a turn's rubric."""

import os
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, Literal, Self, get_args

from loop.model.base import Model, WrappedModel, Wrapper, abilities_of
from loop.prompting import Prompts
from loop.records import PageReader, Search
from loop.rubric.model import (
    ALL_B_PERCENT,
    ASKED,
    DEFAULT_PASS_PERCENT,
    Criterion,
    Dimension,
    Rubric,
    is_gated,
)
from loop.rubric.scoring import HUNDRED, two_places
from loop.tools import Tool
from loop.types import BadInputError, Effort, check_rounds, read_zone

ModelRole = Literal["writer", "judge", "brief", "panel", "vision"]
_Answer = str | bool | None
Evaluator = Callable[[str], _Answer | Awaitable[_Answer]]
"""Takes a draft. None or True lets it pass; False, or a text that says what is wrong, does not."""


@dataclass(frozen=True)
class Options:
    writer: Model
    judge: Model | None = None
    """Also serves as the prosecutor. None: the writer's model."""
    _: KW_ONLY
    rounds: int = 3
    pass_percent: Decimal | float | None = None
    """The pass mark of a rubric that states none. None: 80."""
    seconds: float = 900
    """The time that a turn's model calls may take in all."""
    language: str | None = None
    """For the judge's comments. None: that of the request."""
    judge_instructions: str = ""
    criteria: Sequence[str | Criterion] = ()
    """Added to every turn's rubric, as unscored criteria that must pass."""
    evaluators: Sequence[Evaluator] = ()
    tools: Sequence[Tool | Callable[..., object]] = ()
    feedback_template: str | None = None
    """A Jinja template in place of `feedback.md`."""
    carry_context: bool = False
    """Show the writer every earlier draft and its review, not just the best."""
    prompts: Prompts = field(default_factory=cache(Prompts))
    brief: Model | bool = True
    """The model that reads each request. True: the judge's. False: only the fallback reads."""
    effort: Effort | str = Effort.CAREFUL
    panel: Sequence[Model] = ()
    """Further judges. They rate beside the first, and the median counts."""
    vision: Model | None = None
    """Describes photos for the other models. None: they look for themselves."""
    source_tokens: int = 40_000
    """How much of a turn's sources the writer and the judge are shown."""
    reading_tokens: int | None = None
    """The most that a turn may spend on reading long sources in parts. None: no limit."""
    search: Search | None = None
    """Lets the writer search the web."""
    pages: PageReader | None = None
    """Lets it read a search's results. The loop opens no other address."""
    rhyme_book: str | None = None
    """新韵 or 通韵, for Chinese verse whose request names no book."""
    timezone: str | None = field(default_factory=lambda: os.environ.get("REDRAFT_TIMEZONE"))
    """Decides today's date. A name, a city or an offset. None: the machine's."""
    today: date | None = None
    """The date that writer and judge are told. None: that on which each turn begins."""

    @property
    def judge_model(self) -> Model:
        return self.judge or self.writer

    @property
    def brief_model(self) -> Model | None:
        """None where the fallback reads. A small model reads worse than that, and slowly."""
        if not isinstance(self.brief, bool):
            return self.brief
        return self.judge_model if self.brief and not abilities_of(self.judge_model).small else None

    def wrapped(self, wrapper: Wrapper, *roles: ModelRole) -> Self:
        """A copy whose models in these roles, or else in all, answer through `wrapper`.

        `brief=True` stays so, and follows the judge.
        """
        changes: dict[str, Any] = {}
        for role in roles or get_args(ModelRole):
            given: Any = self.judge_model if role == "judge" else getattr(self, role)
            if role == "panel":
                changes[role] = [WrappedModel(each, wrapper) for each in given]
            elif not isinstance(given, bool | None):
                changes[role] = WrappedModel(given, wrapper)
        return replace(self, **changes)

    def __post_init__(self) -> None:
        if self.effort not in {*Effort}:
            raise BadInputError("unknown_effort", found=str(self.effort)[:40])
        check_rounds(self.rounds)
        if self.timezone:
            read_zone(self.timezone)
        if self.pass_percent is not None and not 0 <= self.pass_percent <= 100:
            raise BadInputError("pass_percent_out_of_range", found=float(self.pass_percent))

    def freeze(self, rubric: Rubric) -> Rubric:
        """Add the loop's own criteria and the pass mark. Freezing twice changes nothing."""
        phrase = self.prompts.phrase
        asked = Criterion(
            id=ASKED,
            name=phrase("criterion", "asked"),
            description=phrase("criterion", "asked_description"),
            guide=phrase("criterion", "asked_guide"),
        )
        extra = [
            Criterion(id=f"extra{number}", name=each) if isinstance(each, str) else each
            for number, each in enumerate(self.criteria, 1)
        ]
        dimensions = list(rubric.dimensions)
        for criterion in (*extra, asked):
            present = {
                each.id: each.name for dimension in dimensions for each in dimension.criteria
            }
            if criterion.name in present.values() or (criterion is asked and ASKED in present):
                continue
            free_id = criterion.id + "_" * sum(each.rstrip("_") == criterion.id for each in present)
            added = criterion.model_copy(
                update={"id": free_id, "must_pass": True, "points": Decimal(0)}
            )
            dimensions.append(Dimension(name=added.name, criteria=(added,)))

        pass_mark = rubric.pass_mark
        if rubric.total and (pass_mark is None or is_gated(rubric)):
            usual = ALL_B_PERCENT if is_gated(rubric) else DEFAULT_PASS_PERCENT
            percent = usual if self.pass_percent is None else self.pass_percent
            pass_mark = two_places(rubric.total * Decimal(str(percent)) / HUNDRED)
        return rubric.model_copy(update={"dimensions": tuple(dimensions), "pass_mark": pass_mark})
