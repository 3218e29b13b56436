"""Decides, with no model call, which rubric a request gets."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import prosody
from loop.brief import wording
from loop.checks import language_of
from loop.checks.kinds import Check, Count, Form
from loop.checks.reading import stated_limits
from loop.model.base import Message
from loop.prompting import Prompts
from loop.rubric.model import PLAIN, Origin, Rubric, form_of, is_plain, with_checks
from loop.rubric.parse import Found, Unsure, find_rubric
from loop.turn import Prosecution
from loop.values import BadInputError
from prosody import Family, Pattern

_RUBRIC_NAMES = {
    Family.CI: "ci",
    Family.SHI: "shi",
    Family.SONNET: "sonnet",
    Family.FREE: "free-verse",
}


@dataclass(frozen=True)
class Route:
    task: str
    """The request, without a rubric that code has read."""
    rubric: Rubric
    """With the request's checks. If the prosecutor is called, what serves should it fail."""
    prosecution: Prosecution | None = None
    uses_assignment: bool = False


def route(
    request: str,
    prompts: Prompts,
    *,
    rubric: Rubric | None = None,
    standing: Rubric | None = None,
    previous: Rubric | None = None,
    assignment: str = "",
) -> Route:
    if rubric is not None:
        task = without_rubric(request, rubric)
        return Route(task, for_request(rubric, assignment, task), uses_assignment=True)

    found = find_rubric(request)
    if isinstance(found, Found):
        # A rubric pasted on its own is all that there is to answer.
        return Route(found.task or request, for_request(found.rubric, found.task))
    if isinstance(found, Unsure):
        return Route(request, _built_in(request, prompts), Prosecution.READ)

    if previous is not None and wording.is_follow_up(request):
        kept = standing is not None and _same(previous, standing)
        return Route(request, _carried_over(previous, request, prompts), uses_assignment=kept)
    if standing is not None and not wording.is_small_talk(request):
        return Route(request, for_request(standing, assignment, request), uses_assignment=True)
    chosen = _built_in(request, prompts)
    substantial = is_plain(chosen) and wording.is_substantial(request)
    return Route(request, chosen, Prosecution.WRITE if substantial else None)


def for_request(rubric: Rubric, *requests: str) -> Rubric:
    """The rubric, with the limits and the form that each request states; the later wins."""
    for request in filter(None, requests):
        checks: list[Check] = list(stated_limits(request))
        form = prosody.requested_form(request)
        if form and not _is_vaguer(form, form_of(rubric)):
            checks.append(Form(name=form))
        rubric = with_checks(rubric, checks)
    return rubric


def without_rubric(request: str, rubric: Rubric) -> str:
    """Take this very rubric out of a request, so that a model is not sent it twice."""
    with suppress(BadInputError):
        found = None if is_plain(rubric) else find_rubric(request)
        if isinstance(found, Found) and found.task and _same(rubric, found.rubric):
            return found.task
    return request


def history_without(history: Iterable[Message], rubric: Rubric) -> tuple[Message, ...]:
    return tuple(
        each.model_copy(update={"content": without_rubric(each.content, rubric)})
        if each.role == "user"
        else each
        for each in history
    )


def _same(frozen: Rubric, rubric: Rubric) -> bool:
    return frozen.criteria[: len(rubric.criteria)] == rubric.criteria


def _is_vaguer(form: str, known: str | None) -> bool:
    """Asking for a poem does not undo a sonnet, nor asking for a ci a tune."""
    new, old = prosody.pattern(form), prosody.pattern(known) if known else None
    if new is None or old is None or new.stanzas:
        return False
    return new.family in {Family.FREE, old.family}


def _rubric_name(pattern: Pattern) -> str:
    # The haiku's family holds the tanka, whose lines and aims are others.
    if pattern.family is Family.HAIKU:
        return pattern.name
    return _RUBRIC_NAMES.get(pattern.family, "verse")


def _built_in(request: str, prompts: Prompts) -> Rubric:
    form = prosody.requested_form(request)
    pattern = prosody.pattern(form) if form else None
    rubric = prompts.rubric(_rubric_name(pattern), language_of(request)) if pattern else None
    # The request names the form; a built-in rubric's own would be the whole family's.
    return for_request((rubric or PLAIN).model_copy(update={"checks": ()}), request)


def _carried_over(previous: Rubric, request: str, prompts: Prompts) -> Rubric:
    form = prosody.requested_form(request)
    if form and previous.origin is Origin.BUILT_IN and not _is_vaguer(form, form_of(previous)):
        return _built_in(request, prompts)
    checks = previous.checks
    if wording.changes_length(request):
        checks = tuple(check for check in checks if not isinstance(check, Count))
    return for_request(previous.model_copy(update={"checks": checks, "warnings": ()}), request)
