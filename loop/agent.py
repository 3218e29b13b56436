"""The whole algorithm: read, draft, check, judge, keep the best, revise.

Every round is kept. `best_round` picks the one that `write` revises and that the turn ends with.
"""

from functools import partial

from loop.judge.choosing import compared
from loop.judge.review import review
from loop.model.base import Failure
from loop.plan.routing import Situation
from loop.records import Intent, Limit, Round
from loop.turn import Turn
from loop.types import BadInputError, Effort
from loop.write import from_the_piece as answers
from loop.write.drafting import write
from loop.write.first_drafts import first_drafts
from loop.write.revising import needs_revision


async def redraft(turn: Turn, to_read: Situation | None = None) -> Limit | Failure | None:
    """Fill `turn.rounds`. Returns what stopped the writer; None if a verdict ended the turn."""
    drafts = await first_drafts(turn, to_read)
    if isinstance(drafts, Failure):
        return drafts
    if not drafts:
        await _without_a_writer(turn)
        return None

    last = turn.most_rounds == 1
    jobs = {f"idea{n}": partial(review, n, each, last=last) for n, each in enumerate(drafts, 1)}
    await _keep_the_best(turn, *await turn.side_by_side(jobs))

    while needs_revision(turn):
        number = len(turn.rounds) + 1
        if number > turn.most_rounds:
            return Limit.ROUNDS
        if turn.calls.seconds_left <= 0:
            return Limit.TIME
        draft = await write(turn, number)
        if isinstance(draft, Failure):
            return draft
        # A repeat makes this the last round: lines that were left for a redraft are repaired now.
        seen = {text for each in turn.rounds for text in (each.draft, each.first_written) if text}
        last = draft.text in seen or number == turn.most_rounds
        await _keep_the_best(turn, await review(number, draft, turn, last=last, seen=seen))
        if draft.text in seen:
            return Limit.REPEATED if needs_revision(turn) else None
    return None


async def _keep_the_best(turn: Turn, *rounds: Round | None) -> None:
    await turn.keep(*filter(None, rounds))
    if any(rounds) and turn.options.effort in {Effort.CAREFUL, Effort.BEST}:
        await turn.keep(*await compared(turn))


async def _without_a_writer(turn: Turn) -> None:
    if (piece := turn.piece) is None:
        raise BadInputError("no_piece")
    if turn.brief.intent is Intent.RESTORE:
        await turn.keep(answers.restored(turn, piece))
    elif turn.brief.intent is Intent.OPTIONS:
        await turn.keep(await answers.offered(turn, piece))
    else:
        await _keep_the_best(turn, await review(1, answers.picked(turn, piece), turn))
