"""The turns that need no writer: an earlier version, options, a dictated line, an objection."""

import asyncio

from loop.evidence.settling import settle
from loop.judge.findings import inspect
from loop.judge.objections import reconsider
from loop.judge.review import check, judge_draft
from loop.model.base import Failure, ModelError
from loop.records import Brief, Intent, Offer, Piece, Round, Status, Verdict, lines_of, replaced
from loop.turn import Draft, Turn
from loop.types import BadInputError
from loop.verse import candidates
from loop.verse.dictation import offer_mended_lines

_USUAL_OPTIONS = 3
_MOST_OPTIONS = 6
_MOST_LINES = 4


async def answer_from_the_piece(turn: Turn) -> None:
    """Make the turn's one round. Raises `BadInputError` if the piece has no such thing."""
    piece, brief = turn.plan.piece, turn.plan.brief
    if piece is None:
        raise BadInputError("no_piece")
    if brief.intent is Intent.RESTORE:
        await turn.keep(_restored(piece, brief))
    elif brief.intent is Intent.OPTIONS:
        await turn.keep(await _offered(turn, piece))
    elif brief.keeps_the_text:
        await turn.keep(await reconsider(turn, piece.current))
    else:  # A line that the user has picked or dictated is theirs, so it is not repaired.
        draft = Draft(_picked(piece, brief.option) if brief.option else _dictated(piece, brief))
        findings = await check(turn, draft)
        if offered := await offer_mended_lines(turn, 1, draft, findings):
            await turn.keep(offered)
        else:
            verdict = await settle(turn, 1, draft, await judge_draft(turn, 1, findings))
            await turn.keep(draft.as_round(1, verdict, draft.text))


def _dictated(piece: Piece, brief: Brief) -> str:
    current, new = piece.current, dict(zip(brief.lines, brief.dictated, strict=True))
    return replaced(current.text, lines_of(current.text, current.rubric), new)


def _restored(piece: Piece, brief: Brief) -> Round:
    """An earlier version or a draft that lost, word for word, with the verdict that it had."""
    number = brief.version
    version = piece.draft(brief.draft) if brief.draft else piece.version(number)
    if version is None:
        raise BadInputError("no_such_version" if number else "no_earlier_version", number=number)
    return Round(number=1, draft=version.text, verdict=version.verdict)


def _picked(piece: Piece, option: int) -> str:
    offer, current = piece.offer, piece.current
    lines = lines_of(current.text, current.rubric)
    if offer is None or not 0 < option <= len(offer.options) or offer.lines[-1] > len(lines):
        raise BadInputError("no_such_option", number=option)
    new = dict(zip(offer.lines, offer.options[option - 1], strict=True))
    return replaced(current.text, lines, new)


async def _offered(turn: Turn, piece: Piece) -> Round:
    """A round that lists options for the named lines. Code has tried each in its place."""
    current = piece.current
    findings = await asyncio.to_thread(
        inspect, turn.plan.rubric, current.text, form=current.verdict.form
    )
    lines = turn.plan.brief.lines[:_MOST_LINES] or (len(lines_of(current.text, turn.plan.rubric)),)
    wanted = min(turn.plan.brief.count or _USUAL_OPTIONS, _MOST_OPTIONS)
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
