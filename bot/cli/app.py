"""The list of shell commands, and the entry point."""

import io
import sys
from typing import Annotated

import typer

from bot.cli import ask, commands, evaluate
from bot.cli.console import explaining

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command()(commands.run)
app.command()(commands.chat)
app.command()(ask.ask)
app.command()(commands.grade)
app.command()(commands.rubric)
app.command()(commands.check)
app.add_typer(evaluate.app, name="eval")
app.command()(commands.mcp)
app.command()(commands.doctor)
app.command()(commands.worker)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"redraft {version('redraft')}")
        raise typer.Exit


@app.callback()
def _redraft(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Drafts a reply, checks it in code, has a judge rate it, and revises it.

    Exit codes: 0 passed, 1 not passed or unjudged, 2 bad input or settings, 3 a service failed.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Redirected on Windows, it would refuse Chinese.
            stream.reconfigure(encoding="utf-8", errors="replace")
    with explaining():
        app(prog_name="redraft")
