"""A writer's question or refusal in place of the piece. It is not measured, but is judged."""

import asyncio
import re

from loop.judge.findings import Findings, inspect
from loop.judge.judging import judge
from loop.records import Round, Status, Verdict
from loop.rubric.model import ASKED, Criterion, Dimension, Origin, Rubric
from loop.turn import Draft, Turn
from loop.types import Fault
from prosody import Aspect

MARKER = "[aside]"
"""Begins a reply that is a question or a refusal, and so is not to be measured."""
# In place of a named line, so stricter than the pattern below: a line of verse may ask too.
_TO_THE_USER = re.compile(
    r"^\W*(?:sorry|I['’]m sorry|please|I (?:can['’]?t|cannot|won['’]t) (?:help|do|write|change))\b"
    r"|\byou\b.*\?\s*$|抱歉|[请請][问問把提告]|您.*[?？]\s*$|你[想希要].*[?？]\s*$",
    re.IGNORECASE,
)
# For a writer that did not mark its question or refusal. The judge then says whether it is one.
_ASKS_OR_DECLINES = re.compile(
    r"[?？]\s*$|\b(?:sorry|I (?:can['’]?t|cannot|won['’]t|don['’]t|need)|unable|please|could you)\b"
    r"|抱歉|[请請您吗嗎]|[无無]法|不能",
    re.IGNORECASE,
)
_FAR_FROM_THE_FORM = 0.6


def without_marker(so_far: str) -> str:
    """What may be shown of a draft that is being written."""
    start = so_far.lstrip()
    if MARKER.startswith(start):  # It may be the marker's first letters.
        return ""
    return start.removeprefix(MARKER).lstrip() if start.startswith(MARKER) else so_far


def speaks_to_the_user(reply: str, piece: str) -> bool:
    """An unmarked question or refusal must not be put into the piece as its new line."""
    rows = [row for row in reply.split("\n") if row.strip()]
    is_new = len(rows) <= 2 and not any(row in piece for row in rows)
    return is_new and _TO_THE_USER.search(reply) is not None


def is_aside(turn: Turn, draft: Draft, findings: Findings) -> bool:
    """Whether it is a question or a refusal. After a first draft, only its writer's mark tells."""
    if _follows_a_draft(turn):
        return draft.aside
    report = findings.report
    is_far = report is not None and report.shares.get(Aspect.STRUCTURE, 1) < _FAR_FROM_THE_FORM
    is_prose = len([row for row in draft.text.split("\n") if row.strip()]) <= 2
    return draft.aside or (is_far and is_prose and bool(_ASKS_OR_DECLINES.search(draft.text)))


def _follows_a_draft(turn: Turn) -> bool:
    return not all(each.aside for each in turn.rounds)


async def judge_aside(turn: Turn, number: int, draft: Draft) -> Round:
    """Has the judge say only whether the question or refusal was called for.

    One that follows a draft is not judged: it ends the turn, and is shown under the best draft.
    """
    verdict = Verdict(status=Status.UNJUDGED)
    if not _follows_a_draft(turn):
        verdict = await _was_called_for(turn, number, draft)
    return draft.as_round(number, verdict, draft.text).model_copy(update={"aside": True})


async def _was_called_for(turn: Turn, number: int, draft: Draft) -> Verdict:
    phrase = turn.options.prompts.phrase
    needed = Criterion(
        id=ASKED,
        name=phrase("criterion", "aside"),
        description=phrase("criterion", "aside_description"),
        must_pass=True,
    )
    rubric = Rubric(
        dimensions=(Dimension(name=needed.name, criteria=(needed,)),), origin=Origin.BUILT_IN
    )
    findings = await asyncio.to_thread(inspect, rubric, draft.text)
    verdict = await judge(turn.under(rubric), number, findings, with_claims=False)
    needless = Fault(kind="aside", code="needless_aside")
    faults = (needless,) if verdict.status is Status.NEEDS_REVISION else ()
    return verdict.model_copy(update={"faults": faults})
