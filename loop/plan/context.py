"""What the writer, the judge and the repair call are told of the piece and of verdicts."""

from loop.plan.rubrics import still_demanded
from loop.prompting import Prompts
from loop.records import Injection, Intent, Verdict, lines_of
from loop.turn import Plan

_LONGEST_IN_CHAT = 3000
"""Characters. A longer piece is in the history, and is not sent again with every remark."""


def context_of(plan: Plan, prompts: Prompts) -> str:
    """What the models are told of the piece. Empty where the turn has nothing to do with one."""
    brief, piece = plan.brief, plan.piece
    is_new = brief.intent is Intent.WRITE and not brief.is_another
    if piece is None or is_new or brief.small_talk:
        return ""
    current = piece.current
    if plan.start_from and not (plan.named_lines or current.dictated):
        return ""  # The draft and its review say it all.
    is_shown = brief.intent is not Intent.CHAT or len(current.text) <= _LONGEST_IN_CHAT
    return prompts.render(
        "piece.md",
        intent=brief.intent,
        version=current,
        verdict=_still_to_mend(plan, current.verdict),
        kept=plan.rubric.kept_faults,
        text=current.text if is_shown else "",
        demands=still_demanded(current.rubric, brief),
        annexes=brief.annexes,
        named=plan.named_lines,
        lines=lines_of(current.text, current.rubric),
    )


def _still_to_mend(plan: Plan, verdict: Verdict) -> Verdict:
    """Without the faults that this very message keeps."""
    faults = tuple(each for each in verdict.faults if each not in plan.rubric.kept_faults)
    return verdict.model_copy(update={"faults": faults})


def verdict_note(prompts: Prompts, text: str, verdict: Verdict) -> Injection:
    """A stored verdict on some other text, so that the writer can answer questions about it."""
    content = prompts.render("verdict_note.md", text=text[:_LONGEST_IN_CHAT], verdict=verdict)
    return Injection(source="verdict", content=content)
