"""The marks of a class, as a table for a spreadsheet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.catalogue import Words
from bot.core.footer import is_unmarked
from bot.features.grading.report import remarks
from bot.features.grading.rubric_cards import deduction_reason
from loop.limits import check_text
from loop.rubric import two_places
from loop.values import BadInputError
from loop.verdict import Verdict
from redraft.documents import write_csv

_FIRST = ("file", "status", "final_score", "total", "pass_mark")
_LAST = ("quality_score", "total_deduction", "word_count", "typo_count", "notes")


@dataclass(frozen=True)
class Mark:
    name: str
    verdict: Verdict | None = None
    problem: str = ""
    """Why there is no verdict."""

    @property
    def status(self) -> str:
        if self.verdict is None:
            return "not_graded"
        return "scored" if is_unmarked(self.verdict) else self.verdict.status.value


def marks_csv(words: Words, marks: Sequence[Mark]) -> bytes:
    """A row for every text, graded or not, and a column for each dimension."""
    parts = [_parts(mark.verdict) for mark in marks]
    columns = list(dict.fromkeys(column for each in parts for column in each))
    rows: list[list[object]] = [[*_FIRST, *(name for name, _ in columns), *_LAST]]
    for mark, own in zip(marks, parts, strict=True):
        cells = _cells(words, mark)
        rows.append([*map(cells.get, _FIRST), *map(own.get, columns), *map(cells.get, _LAST)])
    return write_csv(rows)


def summary_line(words: Words, marks: Sequence[Mark]) -> str:
    judged = [mark.verdict for mark in marks if mark.verdict and mark.verdict.judged]
    scores = [verdict.score for verdict in judged if verdict.score]
    parts = [words("grading.graded", done=len(judged), count=len(marks))]
    if not all(map(is_unmarked, judged)):
        parts.append(words("grading.passed", count=sum(m.status == "satisfied" for m in marks)))
    if len(scores) > 1 and len({score.total for score in scores}) == 1:
        mean = two_places(sum(score.final for score in scores) / Decimal(len(scores)))
        parts.append(words("grading.mean", score=mean, total=scores[0].total))
    return " · ".join(parts)


def _parts(verdict: Verdict | None) -> dict[tuple[str, int], object]:
    """Points by dimension, or a checklist's ratings. A name that is used twice keeps both."""
    pairs: list[tuple[str, object]] = []
    if verdict and verdict.score:
        pairs = [(each.name, each.earned) for each in verdict.score.dimensions]
    elif verdict:
        pairs = [(each.name, each.rating) for each in verdict.ratings]
    seen: Counter[str] = Counter()
    parts = {}
    for name, value in pairs:
        seen[name] += 1
        parts[name, seen[name]] = value
    return parts


def _cells(words: Words, mark: Mark) -> dict[str, object]:
    verdict = mark.verdict
    cells: dict[str, object] = {"file": mark.name, "status": mark.status, "notes": mark.problem}
    if verdict:
        cells |= {name: verdict.metadata.get(name) for name in ("word_count", "typo_count")}
        cells["notes"] = "\n".join(_notes(words, verdict))
    if score := verdict and verdict.score:
        cells |= {
            "final_score": score.final,
            "total": score.total,
            "pass_mark": score.pass_mark,
            "quality_score": score.quality,
            "total_deduction": score.total_deduction,
        }
    return cells


def _notes(words: Words, verdict: Verdict) -> Iterator[str]:
    yield from remarks(words, verdict)
    if score := verdict.score:
        yield from (deduction_reason(words, d) for d in score.deductions if d.found is None)
        if score.cap:
            yield words("verdicts.capped", name=score.cap.name, most=score.cap.max_score)
    yield from map(words.fault, verdict.faults)
    yield from (f"{each.name}: {each.gap}" for each in verdict.ratings if each.gap)


def check_named_text(name: str, text: str) -> None:
    """Among thirty files, a refusal must say which one it means."""
    try:
        check_text(text)
    except BadInputError as error:
        if name and error.notice.code == "text_too_long":
            raise BadInputError("file_text_too_long", name=name, **error.notice.values) from None
        raise
