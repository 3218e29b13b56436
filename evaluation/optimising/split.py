"""Deals a set's rows into three parts, the same way each time."""

from collections.abc import Mapping

from evaluation.manifest import digest
from loop.types import BadInputError, Frozen

LEAST_ROWS = 20
"""Of these, eight are held out, and it takes six changed rows to tell a gain from noise."""


class Split(Frozen):
    learn: tuple[str, ...]
    """New prompts are written from these rows' errors."""
    choose: tuple[str, ...]
    """The best of those prompts is chosen on these."""
    held_out: tuple[str, ...]
    """Only the first prompt and the chosen one are run on these."""


def split_rows(rows: Mapping[str, tuple[str, str]]) -> Split:
    """Deal out each label's rows 2:1:2. `rows` gives each row's true answer and its content.

    A row that repeats another's content is left out: it could be learnt, then counted as unseen.
    """
    distinct: dict[str, str] = {}
    for row, (_, content) in rows.items():
        distinct.setdefault(digest(" ".join(content.casefold().split())), row)
    if len(distinct) < LEAST_ROWS:
        raise BadInputError("eval_too_few_to_split", found=len(distinct), least=LEAST_ROWS)
    dealt = [distinct[each] for each in sorted(distinct, key=lambda e: (rows[distinct[e]][0], e))]
    return Split(
        learn=(*dealt[1::5], *dealt[4::5]),
        choose=tuple(dealt[2::5]),
        held_out=(*dealt[0::5], *dealt[3::5]),
    )
