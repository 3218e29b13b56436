"""/pieces: lists and searches the chat's pieces, takes one up, or sends them as a collection."""

import asyncio
from collections.abc import Sequence
from math import ceil
from pathlib import Path

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import (
    Block,
    Card,
    File,
    bold,
    button,
    card_of,
    in_rows,
    italic,
    marked,
    shortened,
)
from bot.core.keys import number_in
from bot.core.markdown import read_markdown
from bot.core.templating import base_style, encodable, page_environment
from bot.core.visit import Visit
from bot.core.word_file import word_file
from bot.features.chat.versions import take_up
from loop.records import Piece, Version
from loop.types import BadInputError
from storage import pieces
from storage.tables import Turn

_PER_PAGE = 8
_MOST_COLLECTED = 100
_MOST_SEARCH_BYTES = 48
"""What a button has room for."""
_TAKE, _COLLECT = "take", "send"


async def run(visit: Visit, text: str) -> None:
    if (number := number_in(text)) is not None:
        await _take(visit, number)
    else:
        await visit.show(await visit.read(lambda db: _list(db, visit, " ".join(text.split()), 0)))


async def press(visit: Visit, argument: str) -> None:
    action, _, rest = argument.partition(":")
    if action == _TAKE:
        # By its id, since the numbers move up when an older piece is deleted.
        kept = await visit.read(lambda db: pieces.of_chat(db, visit.chat.id))
        number = next((each.number for each in kept if each.id == number_in(rest)), None)
        if number is None:
            raise BadInputError("piece_gone")
        await take_up(visit, number)
    elif action == _COLLECT:
        await _send_collection(visit, rest)
    else:
        page = number_in(action) or 0
        await visit.replace(await visit.read(lambda db: _list(db, visit, rest, page)))


async def _take(visit: Visit, number: int) -> None:
    if not 0 < number <= await visit.read(lambda db: len(pieces.of_chat(db, visit.chat.id))):
        raise BadInputError("no_such_piece", number=number)
    await take_up(visit, number)


def _found(db: Session, chat_id: int, search: str) -> list[pieces.Kept]:
    """Those whose request or latest text has every word."""
    kept = pieces.of_chat(db, chat_id)
    if wanted := search.casefold().split():
        texts = (f"{each.request}\n{each.text}".casefold() for each in pieces.listed(db, kept))
        kept = [
            one for one, text in zip(kept, texts, strict=True) if all(w in text for w in wanted)
        ]
    if not kept:
        raise BadInputError(
            "no_piece_found" if search else "no_pieces", words=shortened(search, 60)
        )
    return kept


def _loaded(db: Session, kept: Sequence[pieces.Kept]) -> dict[int, Piece]:
    found = {each.number: pieces.after(db, db.get_one(Turn, each.last_turn)) for each in kept}
    return {number: piece for number, piece in found.items() if piece}


def _list(db: Session, visit: Visit, search: str, page: int) -> Card:
    """Page 0 has the latest."""
    words, found = visit.words, _found(db, visit.chat.id, search)
    page = min(page, ceil(len(found) / _PER_PAGE) - 1)
    end = len(found) - page * _PER_PAGE
    kept = found[max(end - _PER_PAGE, 0) : end]
    held = pieces.in_hand(db, visit.chat.id, visit.topic_id)
    current = next((each.number for each in kept if held and each.id == held[0].piece_id), 0)
    shown = _loaded(db, kept)
    numbers = [
        button(marked(str(each.number), each.number == current), "pieces", _TAKE, each.id)
        for each in kept
        if each.number in shown
    ]
    actions = {
        "button.older": page + 1 if end > _PER_PAGE else None,
        "button.collection": _COLLECT,
        "button.newer": page - 1 if page else None,
    }
    fits = len(search.encode(errors="replace")) <= _MOST_SEARCH_BYTES
    more = [
        button(words(key), "pieces", to, search)
        for key, to in actions.items()
        if fits and to is not None
    ]
    title = "pieces.found" if search else "pieces.title"
    return card_of(
        [bold(words(title, count=len(found), words=shortened(search, 60)))],
        *(_entry(words, number, piece) for number, piece in shown.items()),
        [words("pieces.hint" if fits else "pieces.long_search")],
        buttons=[*in_rows(numbers, _PER_PAGE // 2), more],
    )


def _entry(words: Words, number: int, piece: Piece) -> Block:
    version = piece.current
    asked = words("piece.own") if version.own else shortened(version.request.partition("\n")[0], 40)
    count = len(piece.versions)
    about = words("pieces.versions", asked=asked, count=count) if count > 1 else asked
    return [f"{number}. {shortened(version.name, 40)}\n", italic(about)]


async def _send_collection(visit: Visit, search: str) -> None:
    def load(db: Session) -> tuple[int, list[Version]]:
        found = _found(db, visit.chat.id, search)
        return len(found), [each.current for each in _loaded(db, found[-_MOST_COLLECTED:]).values()]

    words, (count, versions) = visit.words, await visit.read(load)
    page, document = await asyncio.to_thread(_written, words, versions)
    key = "pieces.collected" if count == len(versions) else "pieces.collected_latest"
    await visit.show(card_of([words(key, count=len(versions))], file=page))
    await visit.show(card_of([words("pieces.as_word")], file=document), "docx")


def _written(words: Words, versions: Sequence[Version]) -> tuple[File, File]:
    name = words("pieces.collection")
    environment = page_environment(Path(__file__).parent / "templates", words)
    environment.filters.update(runs=read_markdown)
    page = environment.get_template("collection.html").render(versions=versions, style=base_style())
    html = File(name=f"{name}.html", content=encodable(page).encode())
    return html, word_file(words, versions, name)
