"""Every chat command and button, in the order of the menu, and every kind of turn."""

from typing import Any

from bot.core.access import Access
from bot.core.albums import claim_each, run_for_each
from bot.core.turn_kind import TurnKind
from bot.core.visit import Command, Visit
from bot.features.admin import allow, forget, usage
from bot.features.chat import (
    cancel,
    edits,
    help,
    memory,
    model_choice,
    requests,
    sessions,
    settings,
    sources,
    versions,
)
from bot.features.chat.reply import ReplyKind
from bot.features.chat.while_grading import TypedKind
from bot.features.daily import command as daily
from bot.features.export import collection
from bot.features.export import command as export
from bot.features.export import text as alone
from bot.features.feedback import stats, vote
from bot.features.grading import done, grade, mark_command, rubric_command
from bot.features.grading.correction_kind import CorrectionKind
from bot.features.grading.grade_kind import GradeKind
from bot.features.grading.intake import by_essay
from bot.features.grading.rubric_kind import RubricKind
from bot.features.verdicts import command as verdicts
from bot.features.verse import check, lookups


async def _help(visit: Visit, text: str) -> None:
    await help.run(_COMMANDS, visit, text)


_COMMANDS = (
    Command("edit", claim=edits.claim),
    Command("verdicts", "replies", run=verdicts.run, press=verdicts.press),
    Command("retry", "replies", run=requests.retry, press=requests.press_retry),
    Command("revise", press=requests.press_revise),
    Command("harder", press=requests.press_harder),
    Command("undo", "replies", run=versions.undo),
    Command("versions", "replies", run=versions.run, press=versions.press),
    Command("pieces", "replies", run=collection.run, press=collection.press),
    Command("copy", "replies", run=alone.copy, press=alone.press_copy),
    Command("draft", press=versions.press_draft),
    Command("option", press=versions.press_option),
    Command("mend", press=versions.press_mend),
    Command("keep", press=versions.press_keep),
    # Stop works on a spare copy of a status too, of which there is no record.
    Command("cancel", "replies", run=cancel.run, press=cancel.press, uses_row_ids=False),
    Command("new", "replies", run=sessions.new),
    check.command(),
    Command("form", "verse", run=lookups.form, press=lookups.form, uses_row_ids=False),
    Command("rhyme", "verse", run=lookups.rhyme),
    Command("remember", "chat", Access.GROUP_ADMIN, run=memory.remember),
    Command("memory", "chat", Access.GROUP_ADMIN, run=memory.run, press=memory.press),
    Command("sources", "chat", run=sources.run, press=sources.press),
    Command("export", "chat", run=export.run, press=export.press),
    Command("mark", press=mark_command.press, claim=mark_command.claim),
    Command("amend", claim=rubric_command.claim_correction),
    Command(
        "grade",
        "grading",
        run=by_essay(run_for_each(grade.run)),
        claim=by_essay(claim_each(grade.claim)),
    ),
    Command("done", "grading", run=done.run, press=done.press),
    Command(
        "rubric",
        "grading",
        run=run_for_each(rubric_command.run),
        press=rubric_command.press,
        claim=rubric_command.claim,
    ),
    Command("sessions", "replies", run=sessions.run, press=sessions.press),
    Command("daily", "replies", Access.GROUP_ADMIN, run=daily.run, press=daily.press),
    Command("usage", "chat", run=usage.run),
    Command(
        "forget", "chat", Access.CHAT_ADMIN, run=forget.run, press=forget.press, uses_row_ids=False
    ),
    Command("allow", "owner", Access.OWNER, run=allow.allow),
    Command("deny", "owner", Access.OWNER, run=allow.deny),
    Command("vote", press=vote.press),
    Command("stats", "owner", Access.OWNER, run=stats.run, press=stats.press),
    Command(
        "settings",
        "chat",
        Access.GROUP_ADMIN,
        run=settings.run,
        press=settings.press,
        uses_row_ids=False,
    ),
    Command("model", "chat", Access.GROUP_ADMIN, run=model_choice.run, press=model_choice.press),
    Command("start", access=Access.ANYONE, run=help.start),
    Command("example", press=help.press_example, uses_row_ids=False),
    Command("help", access=Access.ANYONE, run=_help),
    Command("request", claim=requests.claim),  # Last, since it claims every plain message.
)
_KINDS: tuple[TurnKind[Any], ...] = (
    ReplyKind(),
    GradeKind(),
    RubricKind(),
    CorrectionKind(),
    TypedKind(),
)

COMMANDS = {command.name: command for command in _COMMANDS}
KINDS = {kind.name: kind for kind in _KINDS}
