"""Several judges rate side by side, and the median of each criterion counts."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from statistics import mode

from loop.judge.opinion import Opinion
from loop.model.base import Failure
from loop.records import Rating
from loop.turn import Turn

Consulted = tuple[Opinion, Failure | None]


async def consult_panel(turn: Turn, consult: Callable[[Turn], Awaitable[Consulted]]) -> Consulted:
    """The judges' joint opinion. One that fails is left out and named, unless all fail."""
    judges = [turn.options.judge_model, *turn.options.panel]
    if len(judges) == 1:
        return await consult(turn)
    branches = [turn.calls.branch(f"panel{n}", judge=each) for n, each in enumerate(judges)]
    answers = await turn.calls.side_by_side(
        [(each, partial(consult, turn.on(each))) for each in branches]
    )
    named = list(zip((each.name for each in judges), answers, strict=True))
    heard = [(name, opinion) for name, (opinion, failure) in named if failure is None]
    if not heard:
        return answers[0]
    opinions = [opinion for _, opinion in heard]
    reasons = [each.impossible for each in opinions if each.impossible]
    joint = Opinion(
        ratings={
            key: _median([(name, opinion.ratings[key]) for name, opinion in heard])
            for key in opinions[0].ratings
        },
        typos=next((each.typos for each in opinions if each.typos is not None), None),
        impossible=reasons[0] if 2 * len(reasons) > len(opinions) else "",
        quotes=sum(each.quotes for each in opinions),
        invented_quotes=sum(each.invented_quotes for each in opinions),
        author=mode(each.author for each in opinions),
        weakest=next((each.weakest for each in opinions if each.weakest), ""),
        absent=tuple(name for name, (_, failure) in named if failure),
        claims=tuple(
            claim.model_copy(update={"judge": place})
            for place, each in enumerate(opinions)
            for claim in each.claims
        ),
        excerpts=tuple({number: None for each in opinions for number in each.excerpts}),
    )
    return joint, None


def _median(votes: Sequence[tuple[str, Rating]]) -> Rating:
    """The middle rating with its judge's reasons. Of two, the lower: a tie does not pass."""
    ratings = sorted((rating for _, rating in votes), key=lambda each: each.percent)
    middle = ratings[(len(ratings) - 1) // 2]
    if ratings[0].percent == ratings[-1].percent:
        return middle
    return middle.model_copy(update={"split": tuple((name, each.rating) for name, each in votes)})
