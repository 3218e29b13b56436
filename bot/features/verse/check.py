"""/check: a poem against its form, in code alone."""

import asyncio
import re
from functools import partial
from pathlib import Path

import prosody
from bot.catalogue import Words
from bot.core.cards import Card, File, button, plain_card
from bot.core.parts import run_for_each
from bot.core.visit import Command, Visit, with_file
from bot.features.grading.turn_kinds import GradeKind
from bot.features.verse.form_names import check_named, is_only_a_name, nearest_names
from bot.features.verse.marked_poem import is_chinese
from bot.features.verse.picture import MOST_LINES, draw
from bot.features.verse.scansion import MOST_SHOWN, check_size, faults_of, form_name, scansion_card
from loop.records import Intent
from loop.rubric import form_of
from loop.types import BadInputError, Frozen
from prosody import Report
from storage import pieces, receipts

_COMMAND = re.compile(r"\A/\w+(?:@\w+)?\s*")


class _Asked(Frozen):
    name: str
    """The form that was named apart from the poem."""
    poem: str
    usual: str | None
    """The form that the poem was written to, if it is ours."""
    book: str | None = None
    """The chat's own rhyme book."""


def command(font: Path | None = None) -> Command:
    """With a font that draws Chinese, each result has a button for its picture."""
    return Command(
        "check", "verse", run=run_for_each(partial(run, font=font)), press=partial(_press, font)
    )


async def run(visit: Visit, text: str, font: Path | None = None) -> None:
    if visit.file:
        name, poem, usual = text, await with_file(visit, "", visit.file), None
    elif is_only_a_name(text) and (visit.quoted or not text or await _is_form(text)):
        name, (poem, usual) = text, await _replied_to(visit)
    else:
        name, poem, usual = "", text, None
    check_size(poem)
    asked = _Asked(name=name, poem=poem, usual=usual, book=visit.chat.rhyme_book)
    report, card = await asyncio.to_thread(_checked, visit.words, asked)
    if font and 0 < len(report.lines) <= MOST_LINES:
        # The button can hold only a key, so the poem is kept under it.
        await visit.once(lambda _: asked.model_dump())
        drawn = button(visit.words("scan.picture"), "check", visit.contact.key)
        card = card.model_copy(update={"buttons": ((drawn,),)})
    await visit.show(card)


async def _press(font: Path | None, visit: Visit, key: str) -> None:
    """Send the poem of an earlier /check as a picture."""
    kept = await visit.read(lambda db: receipts.result(db, visit.chat.id, key))
    if not (font and isinstance(kept, dict) and "poem" in kept):
        raise BadInputError("picture_gone")
    asked = _Asked.model_validate(kept)
    await visit.show(await asyncio.to_thread(_picture, visit.words, asked, font))


async def _is_form(text: str) -> bool:
    return await asyncio.to_thread(prosody.pattern, text) is not None


async def _replied_to(visit: Visit) -> tuple[str, str | None]:
    """The poem, and the form that it was written to if it is ours. With no reply, the piece."""
    quoted, turn = visit.quoted, await visit.quoted_turn()
    poem, form = "", None
    if quoted and turn:
        # The card has a verdict under the poem, so its text counts only as a passage picked.
        poem = (turn.request if turn.kind == GradeKind.name else turn.reply).strip()
        if turn.brief and turn.brief.intent in {Intent.REVIEW, Intent.OPTIONS}:
            return turn.brief.text, turn.brief.form or None
        form, picked = form_of(turn.rubric) if turn.rubric else None, quoted.text.strip()
        if picked and picked != poem and picked in poem:
            poem, form = picked, None
    elif quoted and quoted.card_key is None:
        poem = await with_file(
            visit, "" if quoted.file else _COMMAND.sub("", quoted.text), quoted.file
        )
    elif not quoted:
        found = await visit.read(lambda db: pieces.in_hand(db, visit.chat.id, visit.topic_id))
        poem, form = (
            (found[1].current.text, form_of(found[1].current.rubric)) if found else ("", None)
        )
    if not poem:
        raise BadInputError("check_usage")
    return poem, form


def _report(asked: _Asked) -> Report:
    if asked.name:
        return prosody.check(asked.poem, prosody.with_book(asked.name, asked.book))
    return check_named(asked.poem, asked.usual, asked.book)


def _checked(words: Words, asked: _Asked) -> tuple[Report, Card]:
    report = _report(asked)
    # A misspelt name leaves the form to be guessed, and a wrong guess shows as faults.
    guessed = faults_of(report) and not (asked.name or asked.usual)
    nearest = nearest_names(asked.poem) if guessed else ()
    others = () if any((report.form or "").startswith(each) for each in nearest) else nearest
    return report, scansion_card(words, report, nearest=others, most=MOST_SHOWN)


def _picture(words: Words, asked: _Asked, font: Path) -> Card:
    report = _report(asked)
    heading = form_name(words, report.form, report.variant) if report.form else report.book
    chinese = is_chinese(report.lines[0])
    legend = [words("scan.legend.picture_tones" if chinese else "scan.legend.stresses")]
    legend += [words("scan.legend.picture_colours")] if report.faults or report.advice else []
    picture = File(name="poem.png", content=draw(report, heading, "\n".join(legend), font))
    return plain_card(heading or words("scan.whole")).model_copy(update={"file": picture})
