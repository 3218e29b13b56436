"""The entry point, and the shell commands' arguments and help.

Each imports what it needs inside its function, so that no command waits for another's libraries.
"""

import io
import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.console import (
    RUBRIC_HELP,
    AsJson,
    Exit,
    complain,
    explaining,
    local_words,
    print_card,
    print_json,
    require_extra,
    start,
    tell,
)
from bot.cli.evaluate import commands as evaluate

if TYPE_CHECKING:
    from loop.rubric import Rubric
    from loop.rubric.parse import Unsure

_FILE_HELP = "A text file or a document; without one, or with -, standard input."
_FORM_HELP = "A form's name or a pattern; without one, it is identified from the text."
_CORRECT_HELP = "Correct how the rubric is read, in words, or say which of several to use."
_BATCH_HELP = "Check JSON lines of {text, form?, checks?}, and print one result a line."

_Correction = Annotated[str, typer.Option(metavar="TEXT", help=_CORRECT_HELP)]


app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(evaluate.app, name="eval")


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


@app.command()
def init(
    token: Annotated[str | None, typer.Option(help='From @BotFather; "" for none.')] = None,
    provider: Annotated[
        Literal["openai", "deepseek", "ollama", "other", "embedded"] | None,
        typer.Option(help="Who serves the model.", case_sensitive=False),
    ] = None,
    base_url: Annotated[str | None, typer.Option(help="The address of another provider.")] = None,
    api_key: Annotated[str | None, typer.Option(help="The provider's key.")] = None,
    model: Annotated[str | None, typer.Option(help="The model's name.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Change an existing .env.")] = False,
) -> None:
    """Ask for a token and a model, try them, and write .env. A flag answers its question."""
    from bot.cli import init as asking

    asking.init(asking.Given(token, provider, base_url, api_key, model, force))


@app.command()
def run() -> None:
    """Run the Telegram bot."""
    from loop.types import BadInputError

    settings = start(service=True)
    if settings.telegram_bot_token is None:
        raise BadInputError("no_bot_token")

    from bot import server

    server.run(settings)


@app.command()
def chat() -> None:
    """Talk to the bot in this terminal, with the same commands."""
    from bot.doors.terminal import chat as terminal
    from loop.types import Notice

    def tell_what_the_chat_does_not(notice: Notice) -> None:
        if notice.code != "small_judge":
            tell(notice)

    terminal.chat(start(), local_words(), tell_what_the_chat_does_not)


@app.command()
def ask(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="The request; - reads standard input.")
    ],
    rubric: Annotated[str | None, typer.Option(metavar="R", help=RUBRIC_HELP)] = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="The most drafts.")] = None,
    as_json: AsJson = False,
    effort: Annotated[
        Literal["quick", "careful", "best"] | None,
        typer.Option(help="How hard to try.", case_sensitive=False),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|URL", help="A file or page for the reply to rest on. Repeatable."
        ),
    ] = None,
) -> None:
    """Answer one request. The reply goes to standard output, its verdict to standard error."""
    from bot.cli.inputs import request_of, rubric_of, source_of
    from loop.checks import language_of
    from loop.types import check_request, check_rounds, check_sources

    # Bad input is refused before a model is loaded, which can take minutes.
    request = request_of(text)
    check_request(request)
    if rounds is not None:
        check_rounds(rounds)
    given = rubric_of(rubric, language_of(request)) if rubric else None
    sources = [source_of(path) for path in source or ()]
    check_sources([(each.name, each.text) for each in sources])

    import asyncio

    from bot.cli.ask import answer

    raise typer.Exit(asyncio.run(answer(request, sources, given, rounds, effort, as_json=as_json)))


@app.command()
def grade(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Files, folders or zips; - reads standard input."),
    ],
    rubric: Annotated[str, typer.Option(metavar="R", help=RUBRIC_HELP)],
    task: Annotated[str, typer.Option(metavar="TEXT", help="The assignment.")] = "",
    metadata: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A JSON object of fields, or a table with a row a file."),
    ] = None,
    as_json: AsJson = False,
    csv: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write the marks as a table.")
    ] = None,
    pages: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Also write a zip with a page for each pupil."),
    ] = None,
    correct: _Correction = "",
) -> None:
    """Grade texts against a rubric. Each is judged once, and none is rewritten."""
    import asyncio

    from bot.cli.grade import Job, mark_all

    task = task.encode(errors="replace").decode().strip()
    job = Job(files, rubric, task, metadata, csv, as_json, correct, pages)
    raise typer.Exit(asyncio.run(mark_all(job)))


@app.command()
def rubric(
    name: Annotated[str, typer.Argument(metavar="R", help=RUBRIC_HELP)],
    as_json: AsJson = False,
    correct: _Correction = "",
) -> None:
    """Show how a rubric is understood. Only one that code cannot read needs a model."""
    import asyncio

    from bot.cli.inputs import rubric_of
    from bot.features.export.json_shapes import rubric_json
    from bot.features.grading.rubric_cards import outline_card
    from loop.rubric.parse import Unsure

    words = local_words()
    read = rubric_of(name, words.language)
    understood = (
        asyncio.run(_by_model(read, correct)) if isinstance(read, Unsure) or correct else read
    )
    if as_json:
        print_json(rubric_json(words, understood))
    else:
        print_card(outline_card(words, understood))


async def _by_model(read: "Rubric | Unsure", correction: str) -> "Rubric":
    from bot.cli.grade import settled_rubric
    from bot.wiring import build_loop

    return await settled_rubric(await build_loop(start(), tell), read, correction)


@app.command()
def check(
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help=_FILE_HELP)] = None,
    form: Annotated[str | None, typer.Option(metavar="NAME", help=_FORM_HELP)] = None,
    batch: Annotated[str | None, typer.Option(metavar="FILE.jsonl", help=_BATCH_HELP)] = None,
    as_json: AsJson = False,
) -> None:
    """Check a poem against its form. Needs no model."""
    import prosody
    from bot.cli.check_batch import results
    from bot.cli.inputs import STDIN, text_of
    from bot.features.verse.check_json import report_json
    from bot.features.verse.scansion import check_size, faults_of, scansion_card
    from loop.types import BadInputError

    words = local_words()
    if batch is not None:
        if file is not None:
            raise BadInputError("file_and_batch")
        for result in results(words, batch, form):
            print_json(result)
        return

    if file is None and sys.stdin.isatty():
        complain(words("scan.paste"))
    text = text_of(STDIN if file is None else file)
    check_size(text)
    report = prosody.check(text, form)
    if as_json:
        print_json(report_json(words, report))
    else:
        print_card(scansion_card(words, report))
    raise typer.Exit(Exit.NOT_PASSED if faults_of(report) else Exit.PASSED)


@app.command()
def mcp() -> None:
    """Serve the verse checker, grading and writing to an MCP client, over stdio."""
    require_extra("mcp", "mcp")

    from bot.doors.mcp import build_server

    build_server(local_words(), start).run()


@app.command()
def doctor() -> None:
    """Try each setting and service, and say how to mend what is wrong."""
    import asyncio

    from bot.cli.doctor import diagnose

    raise typer.Exit(asyncio.run(diagnose()))


@app.command()
def worker() -> None:
    """Run a further worker on the same PostgreSQL database."""
    from bot import server

    server.work(start(service=True))


@app.command()
def health() -> None:
    """Exit with 1 unless the bot or worker on this machine can take and answer messages."""
    from bot.health import troubles

    found = troubles(start())
    tell(*found)
    if found:
        raise typer.Exit(Exit.NOT_PASSED)
    print(local_words()("notice.health_good"))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Redirected on Windows, it would refuse Chinese.
            stream.reconfigure(encoding="utf-8", errors="replace")
    with explaining():
        app(prog_name="redraft")
