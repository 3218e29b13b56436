"""The main text of a page from the web, without its menus. It runs in the child process."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

import chardet
import trafilatura
from lxml.etree import strip_elements
from trafilatura.settings import Extractor

from loop.types import BadInputError
from redraft.documents.contents import Document, has_few_words
from redraft.documents.web_pages import shown_text

_LONGEST_TITLE = 120
_LEAST_SHARE = 0.75
"""Of the text outside menus and links, which the main text must have."""
_SHORTEST_ARTICLE = 50
"""Characters. Below this, trafilatura takes all of a page's words, hidden ones too."""


def read_article(name: str, content: bytes, charset: str | None) -> Document:
    """`charset` is the one that the server named."""
    markup = _decoded(content, charset)
    # The parser takes what has no <html> for a fragment, and refuses it.
    page = trafilatura.load_html(markup if "<html" in markup.lower() else f"<html>{markup}</html>")
    if page is None:
        raise BadInputError("link_no_text", name=name)
    title = " ".join((page.findtext(".//title") or "").split())[:_LONGEST_TITLE]
    has_scripts = page.find(".//script") is not None
    text = _main_text(deepcopy(page))
    # trafilatura can take one section of a page for all of it, and would drop the rest in silence.
    strip_elements(page, "nav", "aside", "footer", "img", with_tail=False)
    whole = shown_text(page)
    strip_elements(page, "a", with_tail=False)
    if len(text) < len(shown_text(page)) * _LEAST_SHARE:
        text = whole
    if not text or (has_scripts and has_few_words(text)):  # "You need to enable JavaScript."
        raise BadInputError("link_no_text", name=name)
    return Document((text,), title=title)


def _main_text(page: Any) -> str:
    if page.find(".//main") is None and (body := page.find("body")) is not None:
        body.tag = "main"  # Where no part is marked as the content, headings would be dropped.
    options = Extractor(output_format="markdown", recall=True)
    options.min_extracted_size = _SHORTEST_ARTICLE
    return trafilatura.extract(page, options=options) or ""


def _decoded(content: bytes, charset: str | None) -> str:
    # Browsers read Latin-1 as this wider encoding, and pages rely on it.
    if charset:
        with suppress(LookupError, UnicodeError):
            return content.decode("cp1252" if charset == "iso-8859-1" else charset)
    found = chardet.detect(content, max_bytes=len(content))["encoding"]
    return content.decode(found or "utf-8", "replace")
