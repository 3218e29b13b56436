"""Reads what an argument names: a file, standard input, or a rubric."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.console import tell
from loop.types import MAX_FILE_BYTES, BadInputError
from redraft.documents import read_document, read_rubric_file, read_source

if TYPE_CHECKING:
    from loop import Prompts, Source
    from loop.rubric import Rubric
    from loop.rubric.parse import Unsure

STDIN = "-"


def bytes_of(path: str) -> bytes:
    """Read a file, up to one byte over the limit, so that a huge one is refused at once."""
    try:
        if path == STDIN:
            return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInputError("file_unreadable", path=path, detail=error.strerror or "") from None


def text_of(path: str) -> str:
    return text_in(path, bytes_of(path))


def text_in(path: str, content: bytes) -> str:
    """A document's text. What was left out of it is told on standard error."""
    document = read_document(name_of(path), content)
    tell(*document.notes)
    return document.text


def source_of(path: str) -> "Source":
    """A file or page that is named with a request is always read for it."""
    from loop.records import Arrival, Source

    if path.lower().startswith(("http://", "https://")):
        return _page_at(path)
    document = read_source(name_of(path), bytes_of(path))
    tell(*document.notes)
    return Source(name=name_of(path), text=document.text, arrival=Arrival.WITH_REQUEST)


def _page_at(url: str) -> "Source":
    import asyncio

    from bot.core.links import read_link
    from bot.settings import load_settings
    from bot.wiring import build_pages

    page = asyncio.run(read_link(build_pages(load_settings()), url))
    tell(*page.left_out)
    return page


def request_of(text: str) -> str:
    if text != STDIN:
        return text.encode(errors="replace").decode()
    piped = bytes_of(STDIN)
    # An empty pipe is an empty request, not a file without text.
    return text_in(STDIN, piped) if piped.strip() else ""


def name_of(path: str) -> str:
    return "stdin.txt" if path == STDIN else Path(path).name


def rubric_of(name: str, language: str) -> "Rubric | Unsure":
    """A file, or else a built-in rubric. `Unsure` needs the prosecutor."""
    from loop.rubric import BUILT_IN_NAMES, built_in

    if (
        not Path(name).is_file()
        and built_in(name)
        and (rubric := prompts_in_force().rubric(name, language))
    ):
        return rubric
    if name != STDIN and not Path(name).exists():
        raise BadInputError("no_such_rubric", name=name, names=", ".join(BUILT_IN_NAMES))
    return read_rubric_file(name_of(name), bytes_of(name))


def prompts_in_force() -> "Prompts":
    from bot.settings import load_settings
    from loop import Prompts

    return Prompts(load_settings().prompts_dir)
