"""Reads labels as people and models write them, and tells labels from reference answers."""

import re
import shlex
import unicodedata
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches

from evaluation.sheet import Sheet, Task
from loop.types import BadInputError, Notice

_OPPOSITES = (
    "true/false yes/no y/n 1/0 pass/fail passed/failed positive/negative pos/neg valid/invalid "
    "good/bad correct/incorrect spam/ham 有效/无效 是/否 通过/不通过 通过/未通过 合格/不合格 "
    "正面/负面 好评/差评 正确/错误 对/错 符合/不符合 有效/無效 通過/不通過 ✓/✗"
)
OPPOSITES = [tuple(pair.split("/")) for pair in _OPPOSITES.split()]
"""Usual pairs of labels, the positive one first."""
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:\.\d+|,\d{1,2})?")
MAX_LABELS = 100
_LONGEST_SCALE = 11
"""A scale from 0 to 10. A column with more distinct numbers holds answers, not labels."""
_LONGEST_LABEL = 40


def folded(label: object) -> str:
    """A label's normal form: the same for `Yes`, ` yes.` and `ＹＥＳ`, and for `4` and `4.0`."""
    text = unicodedata.normalize("NFKC", str(label)).casefold().replace("−", "-")
    text = " ".join(text.split()).strip("\"'“”「」* ").rstrip(".。")
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if is_number(text) else text


def is_number(label: str) -> bool:
    return bool(_NUMBER.fullmatch(label))


def is_named_in(task: str, label: str) -> bool:
    words = r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", label)))
    return bool(re.search(rf"(?<![a-z0-9]){words}(?![a-z0-9])", task.casefold()))


def is_misspelt(label: str, counts: Counter[str]) -> bool:
    """Whether it is used just once, and nearly spells a label that is used more."""
    # `tier-2` is no slip for `tier-1`, nor `irrelevant` for `relevant`.
    others = [
        each
        for each, count in counts.items()
        if count > 1 and each[:-1] != label[:-1] and abs(len(each) - len(label)) < 2
    ]
    return counts[label] == 1 and bool(get_close_matches(label, others, cutoff=0.85))


def as_pass(value: object) -> bool | None:
    """True for a usual word for a pass, False for one for a fail, and otherwise None."""
    label = folded(value)
    return next(
        (label == pair[0] for pair in OPPOSITES if label in pair and "ham" not in pair), None
    )


@dataclass(frozen=True)
class AnswerKey:
    """Whether a set's true answers are labels to choose among, or a column of references."""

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
