"""Whether a set's true answers are labels, which the model chooses among, or reference answers."""

import shlex
from collections import Counter
from dataclasses import dataclass

from evaluation.labels import OPPOSITES, folded, is_named_in, is_number
from evaluation.sheet import Sheet
from evaluation.task import Task
from loop.types import BadInputError, Notice

MAX_LABELS = 100
_LONGEST_SCALE = 11
"""From 0 to 10. More numbers than that are the answers to sums."""
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class AnswerKey:
    has_labels: bool = False
    reference: str | None = None
    assumed: tuple[Notice, ...] = ()


def answer_key(sheet: Sheet, task: Task) -> AnswerKey:
    label, reference = sheet.column("label"), sheet.column("reference")
    if sheet.is_chosen("reference"):
        if sheet.is_chosen("label"):
            raise BadInputError("eval_labels_and_references")
        return AnswerKey(reference=reference)
    if sheet.is_chosen("label"):
        return AnswerKey(has_labels=True)
    request = sheet.column("request")
    has_standard = reference or sheet.assertions or sheet.column("rubric") or sheet.column("checks")
    has_input = request or (has_standard and (sheet.has_usual("text") or task.first_column(sheet)))
    if not (label or has_input):
        raise BadInputError("eval_kind_unknown", **sheet.listing())
    only_requests = sheet.has_usual("plain_request") and not task.text
    if label and label == sheet.column("either"):
        is_settled = only_requests and label == sheet.column("plain_reference")
        if not is_settled and _look_like_labels(sheet, label, task, is_asked=bool(request)):
            return AnswerKey(has_labels=True, assumed=_assumed("labels", label))
        return AnswerKey(reference=label, assumed=_assumed("references", label))
    if label and label != sheet.column("note"):
        return AnswerKey(has_labels=True)
    # A category beside questions and their standard is a note on them, unless the task asks for it.
    are_questions = only_requests or (has_standard and (request or sheet.assertions))
    if label and (not are_questions or _are_listed(_counted(sheet, label), task)):
        return AnswerKey(has_labels=True)
    is_plain = folded(reference).startswith(("reference", "参考"))
    return AnswerKey(
        reference=reference, assumed=() if is_plain else _assumed("references", reference)
    )


def _assumed(reading: str, column: str | None) -> tuple[Notice, ...]:
    if not column:
        return ()
    typed = column if column.isidentifier() else shlex.quote(column)
    return (Notice(code=f"eval_assumed_{reading}", values={"column": column, "typed": typed}),)


def _counted(sheet: Sheet, column: str) -> Counter[str]:
    """Reads `cells` directly, since `Record`'s lookup would mark the column as used."""
    return Counter(filter(None, (folded(each.cells[column]) for each in sheet.records)))


def _are_listed(counts: Counter[str], task: Task) -> bool:
    named = sum(is_named_in(task.text, each) for each in counts if not is_number(each))
    return named >= 2 and 2 * named > len(counts)


def _look_like_labels(sheet: Sheet, column: str, task: Task, *, is_asked: bool) -> bool:
    """Labels recur, or the task lists them. Answers mostly belong to one question each."""
    counts = _counted(sheet, column)
    if any(counts.keys() <= set(pair) for pair in OPPOSITES):
        return True
    if len(counts) > MAX_LABELS or sum(map(is_number, counts)) > _LONGEST_SCALE:
        return False
    recurring = sum(count for count in counts.values() if count > 1)
    if 2 * recurring >= counts.total() or _are_listed(counts, task):
        return True
    return not is_asked and max(map(len, counts)) <= _LONGEST_LABEL
