"""Progress, reports and comparisons in the terminal. Nothing in a row is read as markup."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from bot.catalogue import Words
from bot.cli.evaluate.rows import comment_on, trouble_advice, trouble_name
from bot.cli.evaluate.summary import (
    Cell,
    Table,
    figure,
    headline,
    margins,
    p_value,
    setting,
    tables,
)
from bot.core.cards import shortened
from bot.doors.terminal.screen import printable
from evaluation.comparison import SIGNIFICANT, Comparison, Moved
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
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    with bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=rows, completed=done)

        def show(result: Result) -> None:
            bar.advance(task)
            sign, colour = _SIGNS.get(result.status, _BAD)
            place = f"[{int(bar.tasks[0].completed)}/{rows}] "
            mark = (f"{sign} {result.status:<4} ", colour)
            console.print(Text.assemble(place, mark, _line(result.id, 60)))

        yield show


def print_report(words: Words, report: Report) -> None:
    _say(*headline(words, report))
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


def print_comparison(words: Words, compared: Comparison) -> None:
    for name, (before, after) in compared.changed.items():
        _say(words("eval.compare.changed", name=name, a=setting(before), b=setting(after)))
    if not compared.changed:
        _say(words("eval.compare.unchanged"))
    if compared.other_yardstick:
        _say(words("eval.compare.other_yardstick"))
    if compared.left_out:
        a, b = compared.without_result
        _say(words("eval.compare.left_out", count=compared.left_out, a=a, b=b))
    header = ("", "A", "B", words("eval.compare.fixed"), words("eval.compare.broke"), "")
    _draw(Table("", header, list(_compared_rows(words, compared))))
    if not compared.measures:
        return
    main = next(iter(compared.measures.values()))
    _list(words, "fixed", main.fixed)
    _list(words, "broke", main.broke)
    _say("", *_trade(words, compared))
    direction = "better" if len(main.fixed) > len(main.broke) else "worse"
    finding = direction if main.p_value < SIGNIFICANT else "noise"
    _say(words(f"eval.compare.{finding}", p=p_value(main.p_value)))


def _compared_rows(words: Words, compared: Comparison) -> Iterator[tuple[Cell, ...]]:
    for name, each in compared.measures.items():
        moved = (len(each.fixed), len(each.broke), p_value(each.p_value))
        yield words(f"eval.measure.{name}"), each.before, each.after, *moved
    if scores := compared.scores:
        moved = (scores.rose, scores.fell, p_value(scores.p_value))
        yield words("eval.measure.mean_score"), f"{scores.before:g}", f"{scores.after:g}", *moved


def _trade(words: Words, compared: Comparison) -> Iterator[str]:
    if not compared.errors:
        return
    yield ", ".join(f"{mark} {a} → {b}" for mark, (a, b) in compared.errors.items())
    (least, fewer), (most, more) = sorted((b - a, mark) for mark, (a, b) in compared.errors.items())
    if least < 0:
        key = "eval.compare.trade" if most > 0 else "eval.compare.no_trade"
        yield words(key, fewer=fewer, saved=-least, more=more, cost=most)


def _list(words: Words, title: str, rows: Sequence[Moved]) -> None:
    if rows:
        _say("", words(f"eval.compare.{title}"))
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
