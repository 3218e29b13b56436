"""/start and /help: a welcome with examples to tap, and the commands that one may use."""

from collections.abc import Iterable, Sequence
from functools import partial

from bot.catalogue import Words
from bot.core import owner_link
from bot.core.access import Access, refusal
from bot.core.cards import Block, bold, button, card_of, quote, titled
from bot.core.queueing import Order, queue_turn
from bot.core.visit import Command, Visit, described
from bot.features.chat.attachments import attach_sources
from bot.features.chat.reply import ReplyKind
from loop.records import Source
from loop.types import MAX_REQUEST_CHARACTERS, BadInputError

EXAMPLES = ("poem", "document", "sum")

_GROUPS = ("replies", "verse", "grading", "chat", "owner", "other")


async def start(visit: Visit, text: str) -> None:
    words = visit.words
    if owner_link.is_owner_code(text):
        await owner_link.claim(visit, text)
        await visit.say("door.claimed")
        return
    if closed := how_to_get_in(visit):
        await visit.show(card_of([words("start.welcome")], [closed]))
        return
    rows = [[button(words(f"start.{name}.label"), "example", name)] for name in EXAMPLES]
    await visit.show(card_of([words("start.welcome")], [words("start.invitation")], buttons=rows))


async def press_example(visit: Visit, name: str) -> None:
    if name not in EXAMPLES:
        raise BadInputError("stale_button")
    words = visit.words
    request, sources = words(f"start.{name}.request"), []
    shown: Block = []
    if name == "document":
        sources = [Source(name=words("start.document.name"), text=words("start.document.text"))]
        shown = [bold(sources[0].name), "\n", quote(sources[0].text)]
    await visit.show(card_of(shown, [words("start.trying"), "\n", quote(request)]))
    keep = partial(attach_sources, visit, sources)
    await queue_turn(visit, Order(ReplyKind.name, request, also_store=keep))


async def run(commands: Iterable[Command], visit: Visit, _text: str) -> None:
    words = visit.words
    await visit.show(
        card_of(
            [words("help.intro")],
            *_grouped(words, list(commands), visit.access),
            [bold(words("help.tips_title")), "\n", words("help.tips", most=MAX_REQUEST_CHARACTERS)],
            [words("help.in_group")] if visit.contact.in_group else [],
            [how_to_get_in(visit)],
        )
    )


def how_to_get_in(visit: Visit) -> str:
    """Tells a stranger how to be let in; empty for anyone else."""
    if Access.ALLOWED in visit.access:
        return ""
    listed = visit.services.allowed_users
    return visit.words.notice(refusal(visit.contact, listed, visit.access, Access.ALLOWED))


def _grouped(words: Words, commands: Sequence[Command], access: frozenset[Access]) -> list[Block]:
    def lines(group: str) -> list[Block]:
        usable = described((each for each in commands if each.group == group), words, access)
        return [[f"/{name} — {about}"] for name, about in usable.items()]

    return [titled(words(f"help.group.{group}"), lines(group)) for group in _GROUPS]
