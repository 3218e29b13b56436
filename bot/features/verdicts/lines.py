"""Lines that the story and a round's page both show, cut to the width of a phone."""

from rich.cells import cell_len, set_cell_size

from bot.catalogue import Words
from bot.core.cards import Block, joined, spans_of
from bot.core.changes import Change, added, removed
from bot.core.markdown import unmarked
from loop.records import Repair, Verdict
from loop.rubric import FREE_VERSE

SCREEN_COLUMNS = 40
QUOTE_COLUMNS = 64


def kept(words: Words, verdict: Verdict) -> list[str]:
    return [words("verdicts.kept", fault=words.fault(each)) for each in verdict.kept_faults]


def checked_as(words: Words, verdict: Verdict) -> str:
    return "" if verdict.form in {None, FREE_VERSE} else words("verdicts.form", form=verdict.form)


def old_to_new(words: Words, change: Change) -> Block:
    plain = Change(unmarked(change.old), unmarked(change.new), change.line)
    change = change if plain.old == plain.new else plain  # Else only its Markdown changed.
    is_long = max(cell_len(change.old), cell_len(change.new)) > SCREEN_COLUMNS
    old, new, line = change.narrowed() if is_long else change
    return spans_of(
        [
            words("verdicts.line", line=line) if line else "",
            "" if old and new else words("verdicts.cut" if old else "verdicts.added"),
            removed(within(old, QUOTE_COLUMNS)),
            " → " if old and new else "",
            added(within(new, QUOTE_COLUMNS)),
        ]
    )


def repaired(words: Words, repair: Repair, most: int | None = None) -> Block:
    """The faults that called for it, and the line before and after."""
    worst_first = sorted(repair.faults, key=lambda fault: not fault.bars_passing)
    reasons = [[f"🔧 {words.fault(each)}"] for each in worst_first[:most]]
    change = old_to_new(words, Change(repair.before, repair.after, repair.line))
    return joined([*(reasons or [[f"🔧 {words('verdicts.repaired')}"]]), change])


def within(text: str, columns: int) -> str:
    """On one line, and cut between words if it can be. A Chinese character takes two columns."""
    line = " ".join(text.split())
    if cell_len(line) <= columns:
        return line
    cut = set_cell_size(line, columns)
    words = cut.rpartition(" ")[0]
    return (words if len(words) > len(cut) * 3 / 4 else cut[:-1]) + "…"
