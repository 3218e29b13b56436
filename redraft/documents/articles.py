"""The main text of a page from the web, without its menus. It runs in the child process."""

from contextlib import suppress

import chardet
import trafilatura

from loop.types import BadInputError
from redraft.documents.contents import Document, has_few_words

_LONGEST_TITLE = 120


def read_article(name: str, content: bytes, charset: str | None) -> Document:
    """`charset` is the one that the server named."""
    markup = _decoded(content, charset)
    # The parser takes what has no <html> for a fragment, and refuses it.
    page = trafilatura.load_html(markup if "<html" in markup.lower() else f"<html>{markup}</html>")
    if page is None:
        raise BadInputError("link_no_text", name=name)
    title = " ".join((page.findtext(".//title") or "").split())[:_LONGEST_TITLE]
    has_scripts = page.find(".//script") is not None
    text = trafilatura.extract(page, output_format="markdown", favor_recall=True)
    if not text or (has_scripts and has_few_words(text)):  # "You need to enable JavaScript."
        raise BadInputError("link_no_text", name=name)
    return Document((text,), title=title)


def _decoded(content: bytes, charset: str | None) -> str:
    # Browsers read Latin-1 as this wider encoding, and pages rely on it.
    if charset:
        with suppress(LookupError, UnicodeError):
            return content.decode("cp1252" if charset == "iso-8859-1" else charset)
    found = chardet.detect(content, max_bytes=len(content))["encoding"]
    return content.decode(found or "utf-8", "replace")
