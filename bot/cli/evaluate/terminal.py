"""Progress, reports and comparisons in the terminal. Nothing in a row is read as markup."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from bot.catalogue import Words
from bot.cli.evaluate.comparison import ComparedRuns
from bot.cli.evaluate.summary import (
    Cell,
    Table,
    comment_on,
    figure,
    margins,
    overview,
    tables,
    title,
    trouble_advice,
    trouble_name,
)
from bot.core.cards import shortened
from bot.doors.terminal.screen import printable
from evaluation.comparison import ChangedRow
from evaluation.folder import Report
from evaluation.results import Mark, Result
from evaluation.statistics import Rate

_GOOD, _DOUBTFUL, _BAD = ("✓", "green"), ("~", "yellow"), ("✗", "red")
_SIGNS = {
    Mark.OK: _GOOD,
    Mark.PASS: _GOOD,
    Mark.RATED: _GOOD,
    Mark.RE: _DOUBTFUL,
    Mark.TIE: _DOUBTFUL,
    Mark.EVAL_FAILED: ("?", "yellow"),
}
_MOVED_SHOWN = 20
_PIPED_WIDTH = 120


@contextmanager
def progress(words: Words, done: int, rows: int) -> Iterator[Callable[[Result], None]]:
    """A line for each row as it ends, above a bar if this is a terminal."""
    console = Console(stderr=True, highlight=False, soft_wrap=True)
    if done:
        console.print(Text(words("eval.resuming", done=done, rows=rows)))
    with progress_bar(console, bars.TimeRemainingColumn()) as bar:
        task = bar.add_task("", total=rows, completed=done)

        def show(result: Result) -> None:
            bar.advance(task)
            sign, colour = _SIGNS.get(result.status, _BAD)
            place = f"[{int(bar.tasks[0].completed)}/{rows}] "
            mark = (f"{sign} {result.status:<4} ", colour)
            console.print(Text.assemble(place, mark, _line(result.id, 60)))

        yield show


def progress_bar(console: Console, time: bars.ProgressColumn) -> bars.Progress:
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), time)
    return bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def print_report(words: Words, report: Report) -> None:
    _say(title(words, report), *overview(words, report))
    for table in tables(words, report):
        _draw(table)
    if report.fix_first:
        _say("", words("eval.title.fix_first"))
    for place, trouble in enumerate(report.fix_first, 1):
        _say(f"{place}. {trouble_name(words, trouble)}")
        for example in trouble.examples:
            _say(f"   {_line(example.id, 30)}: {_line(example.input, 70)}")
            if comment := comment_on(words, example):
                _say(f"     ↳ {_line(comment, 160)}")
        _say(f"   {trouble_advice(words, trouble)}")


def print_comparison(all_runs: ComparedRuns) -> None:
    words, several = all_runs.words, len(all_runs.later) > 1
    for run, compared in all_runs.later:
        if several:
            gap = [] if run is all_runs.runs[1] else [""]
            _say(*gap, f"A {all_runs.runs[0].name} → {run.letter} {run.name}")
        _say(*all_runs.changes(compared), *all_runs.left_out(run, compared))
        _draw(all_runs.table(run, compared))
        if main := next(iter(compared.measures.values()), None):
            _list(words, "fixed", main.fixed)
            _list(words, "broke", main.broke)
        _say("", *all_runs.trade(compared), *all_runs.conclusion(run, compared))


def _list(words: Words, move: str, rows: Sequence[ChangedRow]) -> None:
    if rows:
        _say("", words(f"eval.compare.{move}"))
    for row in rows[:_MOVED_SHOWN]:
        _say(f"  {_line(row.id, 30)}  {row.before} → {row.after}  {_line(row.input, 60)}")
    if len(rows) > _MOVED_SHOWN:
        _say(f"  {words('eval.compare.more', count=len(rows) - _MOVED_SHOWN)}")


def _draw(table: Table) -> None:
    grid = Grid(box=None, pad_edge=False, show_header=False)
    header = table.header or ("",) * len(table.rows[0])
    for _ in header:
        grid.add_column(overflow="fold")
    if table.is_matrix:
        _say("", table.title)
    else:
        _say("")
        header = (table.title, *header[1:])
    grid.add_row(*map(_cell, header), style="bold")
    for row in table.rows:
        grid.add_row(*map(_cell, row))
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, _PIPED_WIDTH)
    with console.capture() as drawn:
        console.print(grid)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()))
    if table.note:
        _say(table.note)


def _cell(cell: Cell) -> Text:
    if isinstance(cell, Rate):
        return Text.assemble(f"{figure(cell):>6} ", (margins(cell), "dim"))
    return Text(_line(str(cell), 60))


def _line(text: str, most: int) -> str:
    return printable(shortened(text, most))


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line), flush=True)
