"""The page that a pupil gets back, and a zip of them for a class."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import IO

from jinja2 import Environment

from bot.catalogue import Words
from bot.core.changes import changes
from bot.core.templating import base_style, encodable, page_environment
from bot.features.grading.marks import Mark, opening_of
from bot.features.grading.report import rating_label, sum_lines
from loop.checks import Typo, places_of, without_context

_TEMPLATES = Path(__file__).parent / "templates"
_MAX_NAME_CHARACTERS = 60
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(?:com|lpt)\d")


def pupil_page(words: Words, mark: Mark) -> bytes:
    """An HTML document with no script, no model's name, and nothing of any other pupil."""
    paper, typos = mark.paper, mark.verdict.typos if mark.verdict else ()
    page = (
        _environment(words)
        .get_template("pupil.html")
        .render(
            mark=mark,
            verdict=mark.verdict,
            name=_name(mark),
            paragraphs=_paragraphs(mark.text, typos),
            unplaced=[typo for typo in typos if not places_of(typo, mark.text)],
            changed=paper.replaces and paper.earlier and changes(paper.earlier.text, mark.text),
            style=base_style() + (_TEMPLATES / "pupil.css").read_text("utf-8"),
        )
    )
    return encodable(page).encode()


def _name(mark: Mark) -> str:
    return mark.paper.pupil or opening_of(mark.text)


def page_stem(mark: Mark) -> str:
    """The pupil's name, as any system can store it."""
    name = " ".join(re.findall(r"[\w'’·-]+", _name(mark)))
    stem = name[:_MAX_NAME_CHARACTERS].strip() or "text"
    return f"{stem}_" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


class PageZip:
    """Writes each page as it is given, so that none stays in memory."""

    def __init__(self, words: Words, target: IO[bytes]) -> None:
        self._words = words
        self._archive = zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED)
        self._taken: set[str] = set()

    def add(self, mark: Mark) -> None:
        if mark.verdict and mark.verdict.judged:
            stem = page_stem(mark)
            names = (f"{stem} ({n}).html" if n > 1 else f"{stem}.html" for n in count(1))
            name = next(each for each in names if each.casefold() not in self._taken)
            self._taken.add(name.casefold())
            self._archive.writestr(name, pupil_page(self._words, mark))

    def close(self) -> None:
        self._archive.close()


def _paragraphs(text: str, typos: Sequence[Typo]) -> Iterator[list[tuple[str, str]]]:
    """Each line in stretches, and each stretch with its correction if it is a typo."""
    places = sorted(
        (*place, without_context(typo).correction)
        for typo in typos
        for place in places_of(typo, text)
    )
    for line in re.finditer(r"(?m)^[^\S\n]*\S.*", text):
        stretches, done = [], line.start()
        for start, end, correction in places:
            if done <= start < line.end():
                stretches += [(text[done:start], ""), (text[start:end], correction)]
                done = end
        yield [*stretches, (text[done : line.end()], "")]


@cache
def _environment(words: Words) -> Environment:
    environment = page_environment(_TEMPLATES, words)
    environment.globals.update(
        rating_label=partial(rating_label, words),
        sum_lines=partial(sum_lines, words),
    )
    return environment
