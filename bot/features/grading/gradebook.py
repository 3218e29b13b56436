"""The marks of a class, as a table for a spreadsheet."""

from collections import Counter
from collections.abc import Iterator

from bot.catalogue import Words
from bot.features.grading.marks import Mark
from bot.features.grading.report import remarks
from bot.features.grading.rubric_cards import deduction_reason
from loop.records import Verdict
from redraft.documents import write_csv

_FIRST = ("file", "status", "final_score", "total", "pass_mark")
_LAST = (
    *("quality_score", "total_deduction", "word_count", "typo_count", "notes"),
    *("pupil", "letter", "marked_by", "judge_score", "earlier_score", "comment", "transcribed"),
)

_Column = tuple[str, int]


class Gradebook:
    """A row for every text, graded or not, and a column for each dimension."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._rows: list[tuple[dict[str, object], dict[_Column, object]]] = []

    def add(self, mark: Mark) -> None:
        self._rows.append((_cells(self._words, mark), _parts(mark.verdict)))

    @property
    def has_verdicts(self) -> bool:
        return any(cells["status"] != "not_graded" for cells, _ in self._rows)

    def csv(self) -> bytes:
        columns = list(dict.fromkeys(column for _, parts in self._rows for column in parts))
        rows: list[list[object]] = [[*_FIRST, *(name for name, _ in columns), *_LAST]]
        for cells, parts in self._rows:
            rows.append([*map(cells.get, _FIRST), *map(parts.get, columns), *map(cells.get, _LAST)])
        return write_csv(rows)


def _parts(verdict: Verdict | None) -> dict[_Column, object]:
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
    paper, verdict = mark.paper, mark.verdict
    cells: dict[str, object] = {
        "file": mark.title,
        "status": mark.status,
        "notes": mark.problem,
        "pupil": paper.pupil,
        "comment": paper.decision.comment,
        "transcribed": "yes" if paper.transcribed else None,
        "earlier_score": paper.earlier.score if paper.earlier and paper.replaces else None,
    }
    if verdict and mark.judged:
        cells |= {name: verdict.metadata.get(name) for name in ("word_count", "typo_count")}
        cells["notes"] = "\n".join([*_notes(words, mark, verdict), *map(words.notice, paper.notes)])
        cells["marked_by"] = mark.marked_by if verdict.judged else None
        cells["judge_score"] = mark.judged.final_score
    if score := verdict and verdict.score:
        cells |= {
            "final_score": score.final,
            "total": score.total,
            "pass_mark": score.pass_mark,
            "quality_score": score.quality,
            "total_deduction": score.total_deduction,
            "letter": score.letter,
        }
    return cells


def _notes(words: Words, mark: Mark, verdict: Verdict) -> Iterator[str]:
    yield from remarks(words, mark)
    if score := verdict.score:
        yield from (deduction_reason(words, d) for d in score.deductions if d.found is None)
        if score.cap:
            yield words("verdicts.capped", name=score.cap.name, most=score.cap.max_score)
    yield from map(words.fault, verdict.faults)
    yield from (f"{each.name}: {each.gap}" for each in verdict.ratings if each.gap)
