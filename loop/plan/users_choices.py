"""What the user settles themselves: the lines that they select or dictate, and meant faults."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from loop.model.base import Message
from loop.records import Brief, Intent, Piece, Reader, Version, is_scanned, lines_of
from loop.rubric.model import demands_of, form_of
from loop.rubric.scoring import HUNDRED
from loop.text.quotes import locate
from loop.text.scripts import is_ideographic
from loop.text.sentences import split_sentences
from loop.turn import Plan
from loop.types import Fault

_ENCLOSED = re.compile(r"[\"“「『]([^\"“”「」『』]*)[\"”」』]")


def selected_lines(history: Sequence[Message], version: Version) -> tuple[int, ...]:
    """The lines that the message quotes. A quote is the last of the history, marked with ">"."""
    last = history[-1] if history else None
    if last is None or last.role != "user" or not last.content.startswith("> "):
        return ()
    quote, lines = re.sub("(?m)^> ", "", last.content), lines_of(version.text, version.rubric)
    start, end = locate(quote, version.text) or (0, 0)
    within = [each for each in lines if locate(quote, each.text)]
    across = [each for each in lines if each.start < end and start < each.end]
    return tuple(each.number for each in within or across)


def vetted_dictation(
    dictated: str, lines: Sequence[int], message: str, version: Version
) -> tuple[str, ...]:
    """One text for each of the lines, as the message has it. Empty unless all are there."""
    said = dictated.strip()
    has_clauses = is_scanned(version.rubric) and is_ideographic(said)
    texts = []
    for row in filter(None, re.split(r"\W+" if has_clauses else r"\s*\n\s*| / ", said)):
        bare = enclosed[1] if (enclosed := _ENCLOSED.fullmatch(row)) else row
        if (span := locate(bare, message)) is None:
            return ()
        texts.append(message[slice(*span)])
    if has_clauses and len(lines) == 1 < len(texts):
        texts = ["，".join(texts)]
    # A line of prose is a paragraph, which new words for one of its sentences must not replace.
    old = [each.text for each in lines_of(version.text, version.rubric) if each.number in lines]
    loses_text = not form_of(version.rubric) and _sentences(texts) < _sentences(old)
    return tuple(texts) if len(texts) == len(lines) and not loses_text else ()


def _sentences(paragraphs: Sequence[str]) -> int:
    return sum(len(list(split_sentences(each))) for each in paragraphs)


def disputed_ratings(named: Collection[str], version: Version) -> tuple[str, ...]:
    """The ids of the judge's ratings that are named; failing that, of those that fell short."""
    rated = [each for each in version.verdict.ratings if not each.by_code]
    meant = [each for each in (*rated, *version.verdict.rulings) if {each.id, each.name} & {*named}]
    unmet = [each for each in rated if not each.met]
    return tuple(each.id for each in meant or unmet or [r for r in rated if r.percent < HUNDRED])


def on_their_lines(brief: Brief, piece: Piece | None, history: Sequence[Message]) -> Brief:
    """With the selected lines, where no model read them, and without a demand that they end.

    A demand for a dictated line ends when the user has that line changed.
    """
    if piece is None:
        return brief
    if brief.reader is Reader.WORDING and brief.intent is Intent.REVISE and not brief.lines:
        brief = brief.model_copy(update={"lines": selected_lines(history, piece.current)})
    current, named = (
        piece.current,
        piece.offer.lines if brief.option and piece.offer else brief.lines,
    )
    lines = [each.text for each in lines_of(current.text, current.rubric) if each.number in named]
    ended = [
        demand.name
        for demand in demands_of(current.rubric)
        if any(locate(line, demand.name) for line in lines if line in current.dictated)
    ]
    return brief.model_copy(update={"lifted_demands": (*brief.lifted_demands, *ended)})


def with_kept_faults(plan: Plan) -> Plan:
    """The rubric with the faults that the piece keeps, and with those that the message adds."""
    brief, piece = plan.brief, plan.piece
    if brief.intent in {Intent.RESTORE, Intent.REVIEW}:
        return plan
    kept, own = list[Fault](), False
    if piece and brief.intent not in {Intent.WRITE, Intent.CHAT}:
        kept += piece.current.verdict.kept_faults
        if brief.meant or brief.intent is Intent.KEEP:
            kept += _meant(piece.current, brief.meant)
        own = any(each.own for each in piece.versions)
    fields = {"kept_faults": tuple(kept), "own_poem": own}
    return replace(plan, rubric=plan.rubric.model_copy(update=fields))


def _meant(version: Version, numbers: Collection[int]) -> list[Fault]:
    """The faults of these lines, or all if none is named. Where they have none, their advice."""
    lines = [each for each in lines_of(version.text, version.rubric) if each.number in numbers]
    ends = {word for line in lines for word in re.findall(r"([\w'’]+)\W*$", line.text)}

    def is_named(fault: Fault) -> bool:
        """A rhyme may be named by either of its lines."""
        is_partner = fault.kind == "rhyme" and fault.values.get("expected") in ends
        return not numbers or fault.line in numbers or is_partner

    faults = list(filter(is_named, version.verdict.faults))
    told = {each.line for each in faults}
    advice = [each for each in version.verdict.advice if each.kind != "reading"]
    if not numbers and faults:
        return faults
    return faults + [each for each in advice if is_named(each) and each.line not in told]
