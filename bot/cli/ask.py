"""`redraft ask`: one request, with no history and no database."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.arguments import RUBRIC_HELP, AsJson
from bot.cli.console import Exit

if TYPE_CHECKING:
    from loop.records import Outcome
    from loop.rubric import Rubric
    from loop.rubric.parse import Unsure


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
) -> None:
    """Answer one request. The reply goes to standard output, its verdict to standard error."""
    import asyncio

    from bot.cli.console import local_words, print_json
    from bot.cli.inputs import rubric_of
    from bot.features.export.json_shapes import outcome_json
    from loop.checks import language_of
    from loop.records import Status
    from loop.types import check_request, check_rounds

    # Bad input is refused before a model is loaded, which can take minutes.
    request = _request(text)
    check_request(request)
    if rounds is not None:
        check_rounds(rounds)
    given = rubric_of(rubric, language_of(request)) if rubric else None

    outcome = asyncio.run(_answer(request, given, rounds, effort))
    if as_json:
        print_json(outcome_json(local_words(), outcome))
    else:
        _print(outcome)
    raise typer.Exit(Exit.PASSED if outcome.status is Status.SATISFIED else Exit.NOT_PASSED)


def _request(text: str) -> str:
    from bot.cli.inputs import STDIN, bytes_of, text_in

    if text != STDIN:
        return text.encode(errors="replace").decode()
    piped = bytes_of(STDIN)
    # An empty pipe is an empty request, not a file without text.
    return text_in(STDIN, piped) if piped.strip() else ""


async def _answer(
    request: str, rubric: "Rubric | Unsure | None", rounds: int | None, effort: str | None
) -> "Outcome":
    from dataclasses import replace

    from bot.cli.console import local_words, start, tell
    from bot.core.cards import Card
    from bot.core.progress import PACES, StatusCard
    from bot.doors.terminal.screen import ProgressLine
    from bot.wiring import build_loop
    from loop.records import Call
    from loop.rubric import with_warnings
    from loop.rubric.parse import Unsure

    loop = await build_loop(start(), tell)
    progress = ProgressLine()

    async def show(card: Card) -> None:
        progress.show(card.text)

    status = StatusCard(local_words(), 0, show, PACES["terminal"])
    reading: tuple[Call, ...] = ()
    if isinstance(rubric, Unsure):
        understood = await loop.prosecute(rubric.text)
        rubric, reading = with_warnings(understood.rubric, rubric.warnings), understood.calls
    try:
        loop = replace(loop, rounds=rounds or loop.rounds, effort=effort or loop.effort)
        on_text = status.on_text if progress.is_seen else None
        async with status.previewing():
            outcome = await loop.run(
                request, rubric=rubric, on_event=status.on_event, on_text=on_text
            )
    finally:
        progress.clear()
    return outcome.model_copy(update={"calls": reading + outcome.calls})


def _print(outcome: "Outcome") -> None:
    from bot.cli.console import complain, local_words
    from bot.core.footer import footnote
    from bot.doors.terminal.screen import printable

    if outcome.brief and outcome.brief.intent == "review":
        from bot.core.cards import card_of
        from bot.features.chat.answer_card import own_text_findings

        print(
            printable(card_of(own_text_findings(local_words(), outcome.brief)[0]).text), end="\n\n"
        )
    print(printable(outcome.reply), flush=True)
    if lines := footnote(local_words(), outcome):
        complain(printable("\n".join(["", *lines])))
