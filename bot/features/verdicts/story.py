"""The story of some drafts: what was wrong with each, what changed for it, and if that mended it.

A turn's rounds and a piece's versions are told alike.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from rich.cells import cell_len

from bot.catalogue import Words
from bot.core.cards import Block, Span, card_of, italic, joined
from bot.core.changes import Change, changed_passages, changes
from bot.core.footer import name_of, rated_again
from bot.core.markdown import unmarked
from bot.features.verdicts.lines import (
    QUOTE_COLUMNS,
    SCREEN_COLUMNS,
    checked_as,
    kept,
    old_to_new,
    repaired,
    within,
)
from loop.records import Rating, Repair, Verdict
from loop.rubric import ASKED, Rubric
from loop.types import Fault

_SCREEN_ROWS = 30
"""What a phone shows between the page's heading and its buttons."""
_MOST_TOLD = 4
_GAP_COLUMNS = 150


@dataclass(frozen=True, eq=False)
class Stage:
    """A round or a version."""

    heading: Span | None
    """None for one that is not told, and is only what another was made from."""
    text: str
    verdict: Verdict
    rubric: Rubric
    made_from: "Stage | None" = None
    repairs: tuple[Repair, ...] = ()
    remark: str = ""
    chosen: bool = False


def on_one_screen(words: Words, stages: Sequence[Stage]) -> list[Block]:
    """As much of each stage as fits a phone's screen, and at least what was worst in it."""
    story = Story(words, stages)
    tellings = (story.told(most) for most in range(_MOST_TOLD, 1, -1))
    return next((each for each in tellings if _rows(each) <= _SCREEN_ROWS), story.told(1))


def _rows(blocks: Sequence[Block]) -> int:
    rows = card_of(*blocks).text.split("\n")
    return sum(ceil(cell_len(row) / SCREEN_COLUMNS) or 1 for row in rows)


class Story:
    def __init__(self, words: Words, stages: Sequence[Stage]) -> None:
        self._words, self._stages = words, stages
        self._changes = {
            each: changed_passages(each.made_from.text, each.text, each.rubric)
            for each in stages
            if each.made_from
        }
        self._anew = {
            each
            for each in stages
            if each.made_from and changes(each.made_from.text, each.text) is None
        }
        # Of a draft that was revised twice, the revision that counts: the chosen, or the last.
        self._heirs = {each.made_from: each for each in sorted(stages, key=lambda s: s.chosen)}

    def told(self, most: int) -> list[Block]:
        """A block for each stage, with up to `most` of what was wrong with it."""
        untold = {stage: list(each) for stage, each in self._changes.items()}
        return [joined(self._stage(each, untold, most)) for each in self._stages if each.heading]

    def _stage(self, stage: Stage, untold: dict[Stage, list[Change]], most: int) -> Iterator[Block]:
        words, heir = self._words, self._heirs.get(stage)
        yield [stage.heading or ""]
        yield from self._other_changes(stage, untold.get(stage, []), most)
        for rating in (*stage.verdict.ratings, *stage.verdict.rulings):
            yield ["↺ ", rated_again(words, rating)] if rating.before_objection else []
        for repair in stage.repairs[:most]:
            yield repaired(words, repair, most=1)
        wrong, shown = _what_was_wrong(stage.verdict), list[Change]()
        for each in wrong[:most]:
            yield [f"▸ {_wording(words, each, with_reason=most > 1)}"]
            if heir:
                made = _made_for(each, stage, heir, self._changes[heir])
                made = [one for one in made if one not in shown][: ceil(most / 2)]
                shown += made
                untold[heir] = [one for one in untold[heir] if one not in made]
                yield from (["↳ ", *old_to_new(words, one)] for one in made)
                yield [italic(_result(words, each, heir.verdict))]
        if more := len(wrong[most:]) + len(stage.repairs[most:]):
            yield [words("verdicts.more", count=more)]
        yield [within(stage.remark, _GAP_COLUMNS)] if most > 1 or not heir else []
        if not heir:
            yield from ([within(each, _GAP_COLUMNS)] for each in kept(words, stage.verdict)[:most])
        if stage.chosen and most > 1:
            yield [checked_as(words, stage.verdict)]
        if stage.chosen and most > 2:
            yield from _sound(words, stage.verdict, wrong)

    def _other_changes(self, stage: Stage, rest: Sequence[Change], most: int) -> Iterator[Block]:
        if stage in self._anew:
            yield [self._words("verdicts.rewritten")]
            return
        yield from (old_to_new(self._words, change) for change in rest[:most])
        yield [self._words("verdicts.more_changes", count=len(rest) - most)] if rest[most:] else []


def _what_was_wrong(verdict: Verdict) -> list[Fault | Rating]:
    """Worst first: what bars a pass, and then what only costs points."""
    faults = sorted(verdict.faults, key=lambda fault: not fault.hard)
    gaps = sorted(
        (each for each in verdict.ratings if not each.by_code and (each.gap or not each.met)),
        key=lambda each: (each.met or not each.must_pass, each.percent),
    )
    return [
        *(each for each in faults if each.bars_passing),
        *(each for each in gaps if not each.met),
        *(each for each in faults if not each.bars_passing),
        *(each for each in gaps if each.met),
    ]


def _wording(words: Words, wrong: Fault | Rating, *, with_reason: bool) -> str:
    """A gap says only what to do, so an unmet criterion first says what was wrong."""
    if isinstance(wrong, Fault):
        return within(unmarked(words.fault(wrong)), _GAP_COLUMNS)
    label = f"{within(name_of(words, wrong), QUOTE_COLUMNS)} {wrong.rating}"
    reason = wrong.reasoning if (with_reason and not wrong.met) or not wrong.gap else ""
    gap = " ".join(within(each, _GAP_COLUMNS) for each in (reason, wrong.gap) if each)
    return words("verdicts.gap_of", label=label, gap=gap) if gap else label


def _made_for(
    wrong: Fault | Rating, stage: Stage, heir: Stage, made: Sequence[Change]
) -> list[Change]:
    """The changes to the line that a fault is in, or to the words that the judge quoted."""
    if isinstance(wrong, Fault):
        if wrong.line and any(each.line for each in made):
            return [each for each in made if each.line == wrong.line]
        return [each for each in made if wrong.text and wrong.text in each.old]
    found = [
        change
        for quote in (wrong.gap, *wrong.evidence)
        for change in made
        if change.old and quote and (quote in change.old or change.old in quote)
    ]
    if near := [each for each in dict.fromkeys(found) if cell_len(each.old) <= 2 * _GAP_COLUMNS]:
        return near
    # In a text that was written anew, what the judge quoted under this criterion then and now.
    again = _later_rating(wrong, heir.verdict)
    gone = (each for each in wrong.evidence if each not in heir.text)
    come = (each for each in (again.evidence if again else ()) if each not in stage.text)
    return list(map(Change, gone, come))[:1]


def _later_rating(rating: Rating, later: Verdict) -> Rating | None:
    return next((e for e in later.ratings if (e.id, e.name) == (rating.id, rating.name)), None)


def _result(words: Words, wrong: Fault | Rating, later: Verdict) -> str:
    if isinstance(wrong, Fault):
        return words(f"verdicts.result.{_fate(wrong, later)}")
    again = _later_rating(wrong, later)
    if again is None:
        return words("verdicts.result.unrated")
    if again.before_objection:
        key = "disputed"
    elif again.percent > wrong.percent:
        key = "mended" if again.met else "better"
    elif again.percent < wrong.percent:
        key = "worse"
    else:  # What was met needed no mending.
        key = "still_met" if again.met else "same"
    return words(f"verdicts.result.{key}", was=wrong.rating, now=again.rating)


def _fate(fault: Fault, later: Verdict) -> str:
    def is_among(faults: Sequence[Fault]) -> bool:
        alike = (each for each in faults if (each.kind, each.line) == (fault.kind, fault.line))
        return any(each.text == fault.text or each.kind != "claim" for each in alike)

    if is_among(later.faults):
        return "stands"
    if is_among(later.kept_faults):
        return "kept"
    # Claims are settled only in a draft that reaches the judge.
    return "unrated" if fault.kind == "claim" and not later.judged else "gone"


def _sound(words: Words, verdict: Verdict, wrong: Sequence[Fault | Rating]) -> Iterator[Block]:
    """The other criteria by their rating. One that stands alone gives its reason."""
    sound = [each for each in verdict.ratings if each not in wrong and not each.faults]
    sound = [each for each in sound if each.id != ASKED] or sound
    names: dict[str, list[str]] = {}
    for each in sorted(sound, key=lambda each: -each.percent):
        names.setdefault(each.rating, []).append(within(name_of(words, each), QUOTE_COLUMNS))
    for rating, some in names.items():
        yield [words("verdicts.rated", rating=rating, names=words.listed(some))]
    if sound and len(verdict.ratings) == 1:
        yield [within(sound[0].reasoning, 2 * _GAP_COLUMNS)]
