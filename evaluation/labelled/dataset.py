"""Reads a labelled set, and works out its labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

from evaluation.labels import MAX_LABELS, OPPOSITES, folded, is_misspelt, is_named_in, is_number
from evaluation.manifest import Kind, rows_digest
from evaluation.sheet import Sheet, Task, holds
from loop.types import BadInputError

_LEAST_REACH = 4
"""The least distance at which a number is off the scale, so that 1 to 5 always fit together."""


@dataclass(frozen=True)
class LabelledRow:
    text: str
    question: str
    """The task with the text in it: all that the writer is shown of the row."""
    label: str

    @property
    def split_key(self) -> tuple[str, str]:
        return self.label, self.question


@dataclass(frozen=True)
class LabelledSet:
    rows: Mapping[str, LabelledRow]
    labels: Mapping[str, str]
    """Each label's spelling by its folded form; sorted, so that their order gives nothing away."""
    positive: str | None
    task: Task
    kind: Kind = "labelled"

    @property
    def digest(self) -> str:
        return rows_digest((key, row.text, folded(row.label)) for key, row in self.rows.items())


def read_labelled(
    sheet: Sheet, task: Task, stated: Sequence[str] = (), positive: str | None = None
) -> LabelledSet:
    label = sheet.needed("label", "--label-column")
    text = sheet.needed("text", "--text-column")
    if holds(text, label):
        raise BadInputError("eval_same_column", column=text)
    written = [record[label] for record in sheet.records if record[label]]
    labels = _spellings(stated or _likely_labels(written, task))
    rows = {}
    for row_id, record in sheet.identified():
        question = task.for_row(sheet, record, text, secret=label, fenced=True)
        with sheet.reading(record):
            if not record[label]:
                raise BadInputError("eval_no_label", column=label)
            if (truth := labels.get(folded(record[label]))) is None:
                known = ", ".join(labels.values())
                raise BadInputError("eval_unknown_label", label=record[label][:40], labels=known)
        rows[row_id] = LabelledRow(record[text], question, truth)
    if not 2 <= len(labels) <= MAX_LABELS:
        raise BadInputError("eval_label_count", column=label, found=len(labels), limit=MAX_LABELS)
    return LabelledSet(rows, labels, _positive(labels, positive, written), task)


def _spellings(labels: Sequence[str]) -> dict[str, str]:
    commonest_last = reversed(Counter(labels).most_common())
    spelt = {folded(label): label for label, _ in commonest_last}
    order = sorted(spelt, key=lambda each: (float(each) if is_number(each) else inf, each))
    return {each: spelt[each] for each in order}


def _likely_labels(written: Sequence[str], task: Task) -> list[str]:
    """The labels in the data, but for those that look like slips."""
    counts = Counter(map(folded, written))
    named = {label for label in counts if is_named_in(task.text, label)}
    numbers = set(filter(is_number, counts))
    if 2 * len(numbers) > len(counts):  # "From 1 to 5" means 2, 3 and 4 too.
        kept = (numbers - _off_the_scale(counts, numbers, named)) | named
    elif len(named) >= 2:
        kept = named
    else:
        kept = {label for label in counts if label in named or not _is_stray(label, counts)}
    # With just one label on offer, the writer would be told the answer.
    missing = next((set(pair) - kept for pair in OPPOSITES if kept < set(pair)), set())
    return [*(each for each in written if folded(each) in kept), *sorted(missing)]


def _is_stray(label: str, counts: Counter[str]) -> bool:
    """Whether it is used just once, beside a usual pair or a label that it nearly spells."""
    if counts[label] > 1 or len(counts) > MAX_LABELS:
        return False
    others = counts.keys() - {label}
    return any(others >= set(pair) for pair in OPPOSITES) or is_misspelt(label, counts)


def _off_the_scale(counts: Counter[str], numbers: set[str], named: set[str]) -> set[str]:
    """The numbers used just once that lie far from the rest, as 11 does from 0 and 1."""
    scale = sorted(float(each) for each in numbers if counts[each] > 1 or each in named)
    if len(scale) < 2:
        return set()
    reach = max(scale[-1] - scale[0], _LEAST_REACH)
    return {each for each in numbers if not scale[0] - reach <= float(each) <= scale[-1] + reach}


def _positive(labels: Mapping[str, str], given: str | None, written: Sequence[str]) -> str | None:
    if given is not None:
        if folded(given) not in labels:
            raise BadInputError("eval_bad_positive", label=given, labels=", ".join(labels.values()))
        return labels[folded(given)]
    if len(labels) > 2:
        return None
    usual = next((pair[0] for pair in OPPOSITES if set(pair) == set(labels)), None)
    counts = Counter(map(folded, written))
    return labels[usual or min(labels, key=counts.__getitem__)]
