"""Finds a draft that is plainly in another language than its user wrote or asked for."""

from loop.checks import run_checks
from loop.checks.kinds import Language
from loop.records import Intent, Reader
from loop.rubric.model import limits_of
from loop.text.languages import language_code
from loop.text.scripts import IDEOGRAPH, is_ideographic
from loop.turn import Plan
from loop.types import Fault


def language_faults(plan: Plan, text: str) -> tuple[Fault, ...]:
    """None where a limit already names the language, or the turn works on an existing text."""
    is_named = any(isinstance(each, Language) for each in limits_of(plan.rubric))
    if is_named or plan.brief.intent not in {Intent.WRITE, Intent.CHAT}:
        return ()
    wanted = language_code(plan.brief.language)
    if wanted and plan.brief.reader is Reader.MODEL:
        # The model may have given the language that a question is about, and not the answer's.
        is_theirs = is_ideographic(text) and is_ideographic(plan.task)
        return () if is_theirs else run_checks([Language(language=wanted)], text)
    if plan.brief.reader is not Reader.WORDING or plan.brief.language:
        return ()
    # Without a model's reading, only a script that nothing in the conversation has is plain.
    said = [plan.task, plan.brief.form, *(each.content for each in plan.history)]
    said += [each.content for each in plan.injections]
    is_new_script = is_ideographic(text) and not (plan.sources or any(map(IDEOGRAPH.search, said)))
    return (Fault(kind="language", code="unasked_language"),) if is_new_script else ()
