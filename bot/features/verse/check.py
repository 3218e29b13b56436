"""/check: a poem against its form, in code alone."""

import asyncio
import re

import prosody
from bot.catalogue import Words
from bot.core.cards import Card
from bot.core.visit import Visit, with_file
from bot.features.grading.turn_kinds import GradeKind
from bot.features.verse.form_names import check_named, is_only_a_name, nearest_names
from bot.features.verse.scansion import check_size, faults_of, scansion_card
from loop.rubric import form_of
from loop.values import BadInputError

# Of lines, of faults and of advice. The longest tunes have fewer lines.
MOST_SHOWN = 60

_COMMAND = re.compile(r"\A/\w+(?:@\w+)?\s*")


async def run(visit: Visit, text: str) -> None:
    if visit.file:
        name, poem, usual = text, await with_file("", visit.file), None
    elif is_only_a_name(text):
        name, (poem, usual) = text, await _replied_to(visit)
    else:
        name, poem, usual = "", text, None
    check_size(poem)
    await visit.show(await asyncio.to_thread(_card, visit.words, name, poem, usual))


async def _replied_to(visit: Visit) -> tuple[str, str | None]:
    """The poem, and the form that it was written to if it is ours."""
    quoted, turn = visit.quoted, await visit.quoted_turn()
    poem, form = "", None
    if quoted and turn:
        # The card has a verdict under the poem, so its text counts only as a passage picked.
        poem = (turn.request if turn.kind == GradeKind.name else turn.reply).strip()
        form, picked = form_of(turn.rubric) if turn.rubric else None, quoted.text.strip()
        if picked and picked != poem and picked in poem:
            poem, form = picked, None
    elif quoted and quoted.card_key is None:
        poem = await with_file("" if quoted.file else _COMMAND.sub("", quoted.text), quoted.file)
    if not poem:
        raise BadInputError("check_usage")
    return poem, form


def _card(words: Words, name: str, poem: str, usual: str | None) -> Card:
    report = prosody.check(poem, name) if name else check_named(poem, usual)
    # A misspelt name leaves the form to be guessed, and a wrong guess shows as faults.
    nearest = nearest_names(poem) if faults_of(report) and not (name or usual) else ()
    others = () if report.form in nearest else nearest
    return scansion_card(words, report, nearest=others, most=MOST_SHOWN)
