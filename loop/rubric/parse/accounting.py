"""Finds the figures in a rubric's words that code has given no meaning.

Any of them may be a pass mark or a penalty in words that code does not know, so a model must read.
"""

from collections.abc import Iterator
from decimal import Decimal

from loop.rubric.figures import NUMBER, numbers_in
from loop.rubric.model import Rubric
from loop.rubric.parse.doubts import COUNTED
from loop.rubric.parse.vocabulary import pattern

_A_COUNT = pattern(
    rf"{NUMBER}(?: ?(?:[-–~～到至]|to|and) ?{NUMBER})?[+ -]{{0,2}}(?!min(?:imum)?\b){COUNTED}"
    rf"|\b(?:line|stanza|paragraph) {NUMBER}"
)
_DIGITS = pattern(r"\d+(?:\.\d+)?")
_LOWEST_PASS = Decimal("0.3")


def unaccounted(rubric: Rubric, task: str = "") -> set[Decimal]:
    """The figures that are neither the rubric's points nor a count of words or the like.

    A task, a name and a level have figures of their own, and so does prose that spells them out.
    There, only those of a pass mark's size are found.
    """
    if not (total := rubric.total):
        return set()
    described = _A_COUNT.sub("", "\n".join(_descriptions(rubric)))
    names = [each.name for each in rubric.criteria]
    # What follows the rubric on its last line becomes a part of the last level.
    levels = [level.description for level in rubric.criteria[-1].levels[-1:]]
    others = numbers_in(_A_COUNT.sub("", "\n".join([described, task, *names, *levels])))
    marks = {n for n in others for top in (total, 100) if _LOWEST_PASS * top <= n <= top}
    return marks | set(map(Decimal, _DIGITS.findall(described)))


def _descriptions(rubric: Rubric) -> Iterator[str]:
    yield rubric.description
    for dimension in rubric.dimensions:
        yield dimension.description
        yield from (each.description for each in dimension.criteria if not each.check)
