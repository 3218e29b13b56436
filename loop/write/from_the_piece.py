"""The turns that need no writer: an earlier version, options for a line, and the pick of one."""

import asyncio

from loop.judge.findings import inspect
from loop.model.base import Failure, ModelError
from loop.records import Intent, Offer, Piece, Round, Status, Verdict, lines_of, replaced
from loop.turn import Draft, Turn
from loop.types import BadInputError
from loop.verse import candidates

_USUAL_OPTIONS = 3
_MOST_OPTIONS = 6
_MOST_LINES = 4


def needs_no_writer(turn: Turn) -> bool:
    brief = turn.brief
    return brief.intent in {Intent.RESTORE, Intent.OPTIONS} or bool(brief.option)


def restored(turn: Turn, piece: Piece) -> Round:
    """An earlier version word for word, with the rubric and the verdict that it had."""
    wanted = turn.brief.version or piece.current.parent
    version = piece.version(wanted)
    if version is None:
        code = "no_such_version" if turn.brief.version else "no_earlier_version"
        raise BadInputError(code, number=wanted or 0)
    turn.rubric = version.rubric
    turn.brief = turn.brief.model_copy(update={"version": version.number})
    return Round(number=1, draft=version.text, verdict=version.verdict)


def picked(turn: Turn, piece: Piece) -> Draft:
    offer, current = piece.offer, piece.current
    lines = lines_of(current.text, current.rubric)
    if (
        offer is None
        or not 0 < turn.brief.option <= len(offer.options)
        or offer.lines[-1] > len(lines)
    ):
        raise BadInputError("no_such_option", number=turn.brief.option)
    turn.brief = turn.brief.model_copy(update={"lines": offer.lines})
    new = dict(zip(offer.lines, offer.options[turn.brief.option - 1], strict=True))
    return Draft(replaced(current.text, lines, new))


async def offered(turn: Turn, piece: Piece) -> Round:
    """Only candidates that code has put in place and found no fault with."""
    current = piece.current
    findings = await asyncio.to_thread(
        inspect, turn.rubric, current.text, form=current.verdict.form
    )
    lines = turn.brief.lines[:_MOST_LINES] or (len(lines_of(current.text, turn.rubric)),)
    wanted = min(turn.brief.count or _USUAL_OPTIONS, _MOST_OPTIONS)
    sound: dict[tuple[str, ...], None] = {}
    rejected: dict[int, list[str]] = {}
    for attempt in range(1, candidates.MAX_PASSES + 1):
        given = await candidates.ask(turn, f"options.{attempt}", findings, lines, rejected, [lines])
        if isinstance(given, Failure):
            if not sound:
                raise ModelError(given)
            break
        for option in zip(*(given[line] for line in lines), strict=False):
            new = dict(zip(lines, option, strict=True))
            # A repeated word is the user's to weigh.
            if await asyncio.to_thread(candidates.tried, turn, findings, new, may_repeat=True):
                sound[option] = None
            else:
                rejected.setdefault(lines[0], []).append(" / ".join(option))
        if len(sound) >= wanted:
            break
    if not sound:
        raise BadInputError("no_sound_option", line=lines[0])
    offer = Offer(lines=lines, options=tuple(sound)[:wanted])
    listed = "\n".join(f"{n}. {' / '.join(each)}" for n, each in enumerate(offer.options, 1))
    return Round(number=1, draft=listed, verdict=Verdict(status=Status.SATISFIED), offer=offer)
