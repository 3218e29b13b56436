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

# For a writer that did not mark its question or refusal. The judge then says whether it is one.
_ASKS_OR_DECLINES = re.compile(
    r"[?？]\s*$|\b(?:sorry|I (?:can['’]?t|cannot|won['’]t|don['’]t|need)|unable|please|could you)\b"
    r"|抱歉|[请請您吗嗎]|[无無]法|不能",
    re.IGNORECASE,
)
_FAR_FROM_THE_FORM = 0.6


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
    if _follows_a_draft(turn):
        unjudged = Verdict(status=Status.UNJUDGED)
        return draft.as_round(number, unjudged, draft.text).model_copy(update={"aside": True})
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
    verdict = await judge(turn.under(rubric), number, findings)
    verdict = verdict.model_copy(update={"claims": ()})
    if verdict.status is Status.NEEDS_REVISION:
        needless = Fault(kind="aside", code="needless_aside")
        verdict = verdict.model_copy(update={"faults": (needless,)})
    return draft.as_round(number, verdict, draft.text).model_copy(update={"aside": True})
