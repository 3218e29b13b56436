"""/check: tells a form's name from the poem after it, and checks the poem in code alone."""

import asyncio
import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path

import prosody
from bot.catalogue import Words
from bot.core.albums import run_for_each
from bot.core.cards import Card, File, button, card_of
from bot.core.visit import Command, Visit, with_file
from bot.features.grading.grade_kind import GradeKind
from bot.features.verse.marked_poem import is_chinese
from bot.features.verse.picture import MOST_LINES, draw
from bot.features.verse.scansion import MOST_SHOWN, check_size, faults_of, form_name, scansion_card
from loop.records import Intent
from loop.rubric import form_of
from loop.types import BadInputError, Frozen
from prosody import Aspect, Family, Report
from storage import pieces, receipts

_COMMAND = re.compile(r"\A/\w+(?:@\w+)?\s*")


_LONGEST_NAME = 60
_MOST_WORDS = 3
_MOST_TERMS = 6
_SHORTEST_CHINESE_POEM = 14
_CHINESE = re.compile(r"[\u3400-\u9fff]")
_SENTENCE_MARK = re.compile(r"[，。！？；!?;]")
_TONES = re.compile(r"[平仄中韵韻句读\W]*")
_WORD = re.compile(r"[^\s:：]+")
_AROUND_NAME = " \t\u3000:："


class _CheckRequest(Frozen):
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
    asked = _CheckRequest(name=name, poem=poem, usual=usual, book=visit.chat.rhyme_book)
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
    asked = _CheckRequest.model_validate(kept)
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


def _report(asked: _CheckRequest) -> Report:
    if asked.name:
        return prosody.check(asked.poem, prosody.with_book(asked.name, asked.book))
    return check_named(asked.poem, asked.usual, asked.book)


def _checked(words: Words, asked: _CheckRequest) -> tuple[Report, Card]:
    report = _report(asked)
    # A misspelt name leaves the form to be guessed, and a wrong guess shows as faults.
    guessed = faults_of(report) and not (asked.name or asked.usual)
    nearest = nearest_names(asked.poem) if guessed else ()
    others = () if any((report.form or "").startswith(each) for each in nearest) else nearest
    return report, scansion_card(words, report, nearest=others, most=MOST_SHOWN)


def check_card(words: Words, text: str) -> Card:
    """What /check shows for a poem outside any chat."""
    if is_only_a_name(text) and prosody.pattern(text):
        raise BadInputError("check_usage")
    return _checked(words, _CheckRequest(name="", poem=text, usual=None))[1]


def _picture(words: Words, asked: _CheckRequest, font: Path) -> Card:
    report = _report(asked)
    heading = form_name(words, report.form, report.variant) if report.form else report.book
    chinese = is_chinese(report.lines[0])
    legend = [words("scan.legend.picture_tones" if chinese else "scan.legend.stresses")]
    legend += [words("scan.legend.picture_colours")] if report.faults or report.advice else []
    picture = File(name="poem.png", content=draw(report, heading, "\n".join(legend), font))
    return card_of([heading or words("scan.whole")], file=picture)


def is_only_a_name(text: str) -> bool:
    """Whether it holds no poem. It may still be no form that we know."""
    short = len(text) <= _LONGEST_NAME and not _SENTENCE_MARK.search(text)
    one_line = "\n" not in text and text.count("/") < 2 and len(text.split()) <= 2 * _MOST_WORDS
    few_characters = len(_CHINESE.findall(text)) < _SHORTEST_CHINESE_POEM
    return (short and one_line and few_characters) or bool(_TONES.fullmatch(text))


def check_named(text: str, otherwise: str | None = None, book: str | None = None) -> Report:
    """Check a poem against the form that is named before it, if one is.

    A name can also be the poem's own first words (江南好), so the reading that fits best wins.
    `book` serves where the name gives no rhyme book.
    """
    splits = ((name, rest) for name, rest in _splits(text) if rest.strip() and _names_form(name))
    readings = [(prosody.with_book(name, book), rest) for name, rest in splits]
    if not readings:
        return prosody.check(text, otherwise or book)
    best = max((prosody.check(poem, name) for name, poem in readings), key=_soundness)
    if _soundness(best) == 1:
        return best
    whole = prosody.check(text, readings[-1][0])
    return whole if _soundness(whole) == 1 else best


def nearest_names(text: str) -> tuple[str, ...]:
    """The forms that the text's opening may be a misspelling of."""
    head = text.partition("\n")[0].strip(_AROUND_NAME)
    openings = [each for each in (head, *_WORD.findall(head)[:1]) if is_only_a_name(each)]
    return next(filter(None, map(prosody.suggest, openings)), ())


def _soundness(report: Report) -> float:
    return report.shares.get(Aspect.STRUCTURE, 1)


def _splits(text: str) -> Iterator[tuple[str, str]]:
    lines = text.split("\n")
    own_tones = list(takewhile(_TONES.fullmatch, lines))
    poem = lines[len(own_tones) :]
    # Tones written between the lines are the poet's notes, and no pattern for the whole.
    if own_tones and not any("仄" in line and _TONES.fullmatch(line) for line in poem):
        yield "\n".join(own_tones), "\n".join(poem)
    head = lines[0]
    if head.startswith(("《", "【")):  # A title, which only may be a tune's name.
        return
    ends = [word.end() for word in _WORD.finditer(head[:_LONGEST_NAME])][:_MOST_TERMS]
    for end in dict.fromkeys([len(head), *reversed(ends)]):
        name, after = head[:end].strip(_AROUND_NAME), head[end:].lstrip()
        set_apart = not after or after.startswith((":", "："))
        if is_only_a_name(name) and (set_apart or _is_distinctive(name, after)):
            yield name, text[end:].lstrip(_AROUND_NAME)


def _names_form(name: str) -> bool:
    """A number alone is a poem's own, and no count of syllables."""
    return not name.isdecimal() and prosody.pattern(name) is not None


def _is_distinctive(name: str, after: str) -> bool:
    """Whether it names a form even where the line goes on, as "Free" and "Abba" do not."""
    pattern = prosody.pattern(name)
    if pattern is None or pattern.family is Family.FREE:
        return False
    if pattern.family is Family.VERSE and name[0].isupper() and after[0].islower():
        return False  # Ballad of the Bridge
    if " " in name and prosody.pattern(name.rpartition(" ")[0]) == pattern:
        return False  # Its last word adds nothing, so that is the poem's first.
    return pattern.family is not Family.CUSTOM or name == name.upper()
