"""Turns the lines printed on a page back into the paragraphs, or the verse, that was written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

_MIN_PROSE_WIDTH = 0.55
_WIDE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    level: float
    """How high on the page it stands."""
    height: float
    in_margin: bool = False


def unwrapped(lines: Sequence[Line], width: float) -> str:
    """A line that the page's edge broke is joined to the next. A wide gap is an empty line."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    is_prose = right - left > _MIN_PROSE_WIDTH * width
    drops = [a.level - b.level for a, b in pairwise(lines) if a.level > b.level]
    usual = median_low(drops or [0])
    text = [lines[0].text]
    for above, line in pairwise(lines):
        if above.page == line.page and above.level - line.level > 1.4 * usual:
            text.append("\n\n")
        elif not (is_prose and _was_wrapped(above, line, right)):
            text.append("\n")
        elif above.text.endswith("-"):
            text[-1] = text[-1][:-1] if _is_one_word(above.text[:-1], line.text) else text[-1]
        elif not _WIDE.search(above.text[-1] + line.text[0]):
            text.append(" ")
        text.append(line.text)
    return "".join(text)


def _is_one_word(above: str, below: str) -> bool:
    """Whether only the line's end broke it, as with "clos-ing" and not "well-known"."""
    from prosody.english.lexicon import listed

    head, tail = re.split(r"\W", above)[-1].lower(), re.split(r"\W", below)[0]
    if not (head.isalpha() and tail.isalpha() and tail.islower()):
        return False
    return bool(listed(head + tail)) or not (listed(head) and listed(tail))


def _was_wrapped(above: Line, line: Line, edge: float) -> bool:
    """Whether the line's first word had no room above. An indent after a full stop starts anew."""
    ends_sentence = above.text.rstrip("\"'”’)）").endswith(tuple(".!?。！？"))
    if ends_sentence and line.left > above.left + line.height / 2:
        return False
    letters = 1 if _WIDE.match(line.text) else len(line.text.split()[0])
    needed = (letters + 1.5) * (line.right - line.left) / len(line.text)
    # In mid-sentence, a line that nearly reaches the edge is enough.
    slack = 0 if ends_sentence else (edge - above.left) / 10
    return above.right + needed + slack > edge
