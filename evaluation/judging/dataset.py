"""Reads texts with a true pass or fail, pairs with a better one, or texts with a true score."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from evaluation.labels import as_pass, folded, is_misspelt, is_number
from evaluation.manifest import Kind, rows_digest
from evaluation.rubrics import rubric_in
from evaluation.sheet import Sheet, Task, holds, parsed
from loop import Prompts
from loop.checks import language_of
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.types import BadInputError

PASS, FAIL = "pass", "fail"
FIRST, SECOND, TIE = "1", "2", "tie"


@dataclass(frozen=True)
class JudgingRow:
    request: str
    texts: tuple[str, ...]
    truth: str
    """`pass` or `fail`; `1`, `2` or `tie`; or a number."""
    rubric: Rubric | Unsure | None

    @property
    def split_key(self) -> tuple[str, str]:
        return self.truth.zfill(8), "\n".join([self.request, *self.texts])


@dataclass(frozen=True)
class JudgingSet:
    kind: Kind
    rows: Mapping[str, JudgingRow]
    digest: str

    def are_scores_up_to(self, top: float) -> bool:
        truths = (row.truth for row in self.rows.values())
        return self.kind == "scores" and all(0 <= float(each) <= top for each in truths)


def read_judging(
    sheet: Sheet,
    task: Task,
    folder: Path,
    default: Callable[[str], Rubric | Unsure | None],
    passing: str | None = None,
    prompts: Prompts | None = None,
) -> JudgingSet:
    """`passing` is the label of a pass, where that is not a usual word for one."""
    source, rubric = sheet.column("request"), sheet.column("rubric")
    pair = [column for column in map(sheet.column, ("first", "second")) if column]
    columns = pair if len(pair) == 2 else [sheet.needed("response", "--response-column")]
    # In a table of `chosen` and `rejected`, the columns' names are the label.
    ranked = folded(columns[0]) == "chosen" and not sheet.column("truth")
    label = None if ranked else sheet.needed("truth", "--label-column")
    if shown := next((each for each in (source, *columns) if holds(each, label)), None):
        raise BadInputError("eval_same_column", column=shown)
    cells = [record[label] if label else FIRST for record in sheet.records]
    kind, read_truth = _reader(cells, columns, passing)
    rows, held = {}, []
    for (row_id, record), cell in zip(sheet.identified(), cells, strict=True):
        texts = tuple(record[column] for column in columns)
        request = task.for_row(sheet, record, source, label) if source else task.text.strip()
        language = language_of(request or texts[0])
        with sheet.reading(record):
            if not cell:
                raise BadInputError("eval_no_label", column=label or "")
            if (truth := read_truth(cell)) is None:
                raise BadInputError(f"eval_unknown_{kind}", label=cell[:40])
            own = rubric_in(record[rubric], folder, language, prompts)
        rows[row_id] = JudgingRow(request, texts, truth, own or default(language))
        held.append((row_id, record[source], texts, truth))
    if not any(row.request or row.rubric for row in rows.values()):
        raise BadInputError("eval_nothing_to_judge_by", name=sheet.name)
    return JudgingSet(kind, rows, rows_digest(held))


def _reader(
    cells: Sequence[str], columns: Sequence[str], passing: str | None
) -> tuple[Kind, Callable[[str], str | None]]:
    labels = [folded(cell) for cell in cells if cell]
    if len(columns) == 2:
        return "pairs", _sides(columns, set(labels))
    if passing is not None:
        if folded(passing) not in labels:
            known = ", ".join(sorted(set(labels)))[:200]
            raise BadInputError("eval_bad_positive", label=passing, labels=known)
        return "verdicts", partial(_named_verdict, folded(passing), Counter(labels))
    numbers = [label for label in labels if is_number(label)]
    if 2 * len(numbers) > len(labels) and not set(numbers) <= {"0", "1"}:
        return "scores", _score
    return "verdicts", _verdict


def _sides(columns: Sequence[str], labels: set[str]) -> Callable[[str], str | None]:
    """Pairs are numbered 1 and 2, unless some are labelled 0 and none 2."""
    numbers = ("0", "1") if "0" in labels and "2" not in labels else ("1", "2")
    names = [numbers, "ab", ("first", "second"), ("model_a", "model_b"), map(folded, columns)]
    sides = {name: side for pair in names for name, side in zip(pair, (FIRST, SECOND), strict=True)}
    return lambda cell: (sides | {"tie": TIE, "平局": TIE}).get(folded(cell))


def _verdict(cell: str) -> str | None:
    """A list or an object of verdicts, one for each instruction, passes only if they all do."""
    nested = parsed(cell)
    parts = list(nested.values()) if isinstance(nested, dict) else nested
    passes = [as_pass(each) for each in (parts if isinstance(parts, list) else [cell])]
    if not passes or None in passes:
        return None
    return PASS if all(passes) else FAIL


def _named_verdict(passing: str, counts: Counter[str], cell: str) -> str | None:
    if folded(cell) == passing:
        return PASS
    return None if is_misspelt(folded(cell), counts) else FAIL


def _score(cell: str) -> str | None:
    return folded(cell) if is_number(folded(cell)) else None
