"""Runs beside the first of them, worded for the terminal and for the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from bot.catalogue import Words
from bot.cli.evaluate.summary import Cell, Table, p_value, setting
from evaluation.comparison import SIGNIFICANT, Comparison, PairedTest, by_row, compare
from evaluation.folder import Report
from evaluation.manifest import prompt_diff
from evaluation.results import Result
from loop.types import BadInputError

MAX_RUNS = 8


@dataclass(frozen=True)
class Run:
    letter: str
    name: str
    report: Report


@dataclass(frozen=True)
class ComparedRow:
    id: str
    tries: list[list[Result]]
    """The row's results in each run: several with `--repeats`."""
    moves: list[str]
    """`fixed` and `broke`, where any later run did so."""

    @property
    def first(self) -> Result:
        return next(each[0] for each in self.tries if each)


class ComparedRuns:
    def __init__(self, words: Words, reports: Sequence[tuple[str, Report]]) -> None:
        if len(reports) > MAX_RUNS:
            raise BadInputError("eval_too_many_runs", limit=MAX_RUNS)
        self.words = words
        self.runs = [
            Run(letter, *each) for letter, each in zip(ascii_uppercase, reports, strict=False)
        ]
        self.later = [(run, compare(self.runs[0].report, run.report)) for run in self.runs[1:]]

    def changes(self, compared: Comparison) -> Iterator[str]:
        words = self.words
        by_file = any(name.startswith("prompts/") for name in compared.changed)
        for name, (a, b) in compared.changed.items():
            if not (by_file and name == "prompts"):
                yield words("eval.compare.changed", name=name, a=setting(a), b=setting(b))
        if not compared.changed:
            yield words("eval.compare.unchanged")
        if compared.other_yardstick:
            yield words("eval.compare.other_yardstick")

    def left_out(self, run: Run, compared: Comparison) -> list[str]:
        a, b = compared.without_result
        line = self.words(
            "eval.compare.left_out", count=compared.left_out, a=a, b=b, run=run.letter
        )
        return [line] if compared.left_out else []

    def table(self, run: Run, compared: Comparison) -> Table:
        words = self.words
        rows: list[tuple[Cell, ...]] = [
            (
                words(f"eval.measure.{name}"),
                e.before,
                e.after,
                len(e.fixed),
                len(e.broke),
                change(e),
            )
            for name, e in compared.measures.items()
        ]
        # Of a judge, a higher score is no better: only a closer one is.
        if each := compared.closeness or compared.scores:
            name = words(f"eval.measure.{'closeness' if compared.closeness else 'mean_score'}")
            means = (f"{each.before:g}", f"{each.after:g}")
            rows.append((name, *means, each.rose, each.fell, change(each)))
        names = (words(f"eval.compare.{each}") for each in ("fixed", "broke", "change"))
        return Table("", ("", "A", run.letter, *names), rows)

    def trade(self, compared: Comparison) -> Iterator[str]:
        errors = compared.errors.items()
        if not errors:
            return
        yield ", ".join(f"{mark} {a} → {b}" for mark, (a, b) in errors)
        (least, fewer), (most, more) = sorted((b - a, mark) for mark, (a, b) in errors)
        if least < 0:
            key = "eval.compare.trade" if most > 0 else "eval.compare.no_trade"
            yield self.words(key, fewer=fewer, saved=-least, more=more, cost=most)

    def finding(self, compared: Comparison) -> str:
        return compared.headline.finding(len(self.later)) if compared.headline else "noise"

    def conclusion(self, run: Run, compared: Comparison) -> Iterator[str]:
        if tested := compared.headline:
            key = f"eval.compare.{self.finding(compared)}"
            yield self.words(key, run=run.letter, p=p_value(tested.p_value))
            if (count := len(self.later)) > 1 and tested.p_value < SIGNIFICANT:
                yield self.words("eval.compare.several", count=count, level=SIGNIFICANT / count)

    def diffs(self, run: Run) -> dict[str, list[str]] | None:
        """The lines of each prompt that differs from A's. None if either run kept no prompts."""
        before, after = (
            {name: prompt.text for name, prompt in each.report.run.prompts.items()}
            for each in (self.runs[0], run)
        )
        if not (before and after):
            return None
        return {
            name: prompt_diff(name, before.get(name, ""), after.get(name, "")).splitlines()[3:]
            for name in before | after
            if before.get(name) != after.get(name)
        }

    @cached_property
    def rows(self) -> list[ComparedRow]:
        """Every row of any run: first those that broke, then those that were fixed."""
        tries = [by_row(each.report.details) for each in self.runs]
        main = [next(iter(each.measures.values())) for _, each in self.later if each.measures]
        moved = {
            "fixed": {row.id for each in main for row in each.fixed},
            "broke": {row.id for each in main for row in each.broke},
        }
        rows = [
            ComparedRow(
                row, [each.get(row, []) for each in tries], [m for m in moved if row in moved[m]]
            )
            for row in dict.fromkeys(row for each in tries for row in each)
        ]
        return sorted(rows, key=lambda row: ("broke" not in row.moves, not row.moves))


def change(tested: PairedTest) -> str:
    found = tested.difference
    interval = "" if found.low is None else f" [{found.low:+z.1f}, {found.high:+z.1f}]"
    return f"{found.value:+z.1f}{interval}, {p_value(tested.p_value)}"
