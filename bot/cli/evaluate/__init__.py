"""`redraft eval`: evidence over many rows. The `evaluation` package's data is worded here."""

import typer

from bot.cli.evaluate import commands, export

app = typer.Typer(
    help="Run a data set, compare runs, test the judge, or improve a prompt.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

app.command()(commands.run)
app.command()(commands.compare)
app.command()(commands.judge)
app.command()(commands.optimise)
app.command()(export.export)
