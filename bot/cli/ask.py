"""`redraft ask`: one request, with no history and no database."""

from dataclasses import replace

from bot.cli.console import Exit, complain, local_words, print_json, start, tell
from bot.core.cards import Card, card_of
from bot.core.footer import footnote
from bot.core.links import links_in, read_links
from bot.core.progress import PACES, StatusCard
from bot.doors.terminal.screen import ProgressLine, printable
from bot.features.chat.answer_card import own_text_findings
from bot.features.export.json_shapes import outcome_json
from bot.wiring import build_loop
from loop.model import abilities_of
from loop.records import Call, Outcome, Source, Status
from loop.rubric import Rubric, with_warnings
from loop.rubric.parse import Unsure


async def answer(
    request: str,
    sources: list[Source],
    rubric: Rubric | Unsure | None,
    rounds: int | None,
    effort: str | None,
    *,
    as_json: bool,
) -> Exit:
    loop = await build_loop(start(), tell)
    progress = ProgressLine(is_slow=abilities_of(loop.writer).small)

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
        named = {each.url for each in sources}
        links = [each for each in links_in(request) if each not in named]
        pages, unread = await read_links(loop.pages, links)
        async with status.previewing():
            outcome = await loop.run(
                request,
                rubric=rubric,
                sources=sources + pages,
                unread=unread,
                on_event=status.on_event,
                on_text=on_text,
            )
    finally:
        progress.clear()
    outcome = outcome.model_copy(update={"calls": reading + outcome.calls})
    if as_json:
        print_json(outcome_json(local_words(), outcome))
    else:
        _print(outcome)
    return Exit.PASSED if outcome.status is Status.SATISFIED else Exit.NOT_PASSED


def _print(outcome: Outcome) -> None:
    print(printable(outcome.reply), flush=True)
    if outcome.brief and outcome.brief.intent == "review":
        findings = card_of(own_text_findings(local_words(), outcome.brief)[0])
        print(f"\n{printable(findings.text)}", flush=True)
    if lines := footnote(local_words(), outcome):
        complain(printable("\n".join(["", *lines])))
