"""Reads a message without a model, and only what cannot be mistaken. All else is chat.

It serves the embedded model, a failed brief, and the writer's head start.
"""

import re
from collections.abc import Sequence

from loop.checks.kinds import Count
from loop.checks.reading import stated_limits
from loop.model.base import Message
from loop.plan.forms import form_fields
from loop.plan.own_text import own_poem
from loop.plan.users_choices import selected_lines
from loop.records import Brief, Intent, Piece, StatedLimit, lines_of
from loop.rubric.model import FREE_VERSE, Rubric, limits_of
from loop.text.languages import language_code
from loop.text.numerals import value_of
from prosody.requests import named_form, requested

_SHORT = 120
"""Characters. A longer message brings matter of its own, so it is no mere follow-up."""
_READ_FOR_A_LANGUAGE = 2000


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_PLEASANTRY = _any_of(
    r"\b(?:(?:hi|hello|hey)(?: there)?|good (?:morning|evening|night)|bye|ok(?:ay)?|cheers"
    r"|(?:thanks|thank you)(?: a lot| so much| very much)?"
    r"|(?:that['’]s )?(?:great|nice|lovely|perfect))\b",
    r"[你您]好|[谢謝]{2}[你您]?|多[谢謝]|再[见見]|好的|收到|[\W_]",
)
_QUESTION = _any_of(
    r"^\W*(?:what|why|who|when|where|which|how|is|are|was|were|does|did)\b(?! about| if)",
    r"什[么麼]|啥|怎[么麼](?!改)|如何|[谁誰哪]|多少",
)
_ORDER = _any_of(
    r"^\W*(?:(?:please|can you|could you|now) )*(?:write|draft|compose)\b",
    r"^\W*[请請]?(?:[帮幫给給]我)?(?:[写寫](?![得的了法过過])|[创創]作|[填作来來]一?[首篇阕])",
    r"^[步次][韵韻]",
)
_NUMBER = r"\d{1,2}|[一二两三四五六七八九十]{1,3}"
_LINE = _any_of(
    rf"\bline (\d{{1,2}})\b(?! of)|第({_NUMBER})[句行]", r"\blast line\b(?! of| made)|[结結末尾]句"
)
_PART = _any_of(_LINE.pattern, r"[首颔頷颈頸尾][联聯]|[上下][片阕闋]")
_CHANGE = _any_of(
    r"^\W*(?:please )?(?:(?:make|turn|shorten|tighten|rewrite|revise) (?:it|the poem)|try again)\b",
    r"^(?:shorter|longer)\W*$|^(?:再|更)\w{1,4}一?[点點些]\W*$|^重[写寫]|^[改换換]成",
)
_LENGTH = _any_of(r"\b(?:short(?:er|en)|longer)\b|[短长長]一?[点點些]")
_OPTIONS = _any_of(r"\b(?:options|alternatives)\b|[备備][选選]")
_PICK = _any_of(rf"(?:option |[就用]?第)?({_NUMBER})(?:[个個]吧?)?\W*")
_IN_A_LANGUAGE = re.compile(r"\b(?:in|into) ([A-Za-z]{4,})\b|([一-鿿]{1,3}?[文语語])")


def guess(
    task: str, piece: Piece | None, previous: Rubric | None, history: Sequence[Message]
) -> Brief:
    """The brief that the wording gives. `previous` is the rubric that a follow-up would keep."""
    if is_pleasantry(task):
        # "OK" may be the answer to a question, and then asks for something.
        return Brief(small_talk=not any(map(_asks, (task, *(m.content for m in history[-1:])))))
    limits = tuple(StatedLimit(check=each) for each in stated_limits(task))
    if previous and len(task) <= _SHORT and (found := _follow_up(task, piece, previous, history)):
        return found.model_copy(update={"limits": limits})
    # Without an order, a form's name above a poem is its title.
    if (is_an_order(task) or not own_poem(task)) and (asked := requested(task)):
        fields = form_fields(asked.form, language_asked(task))
        if asked.waived:
            fields = {"form": FREE_VERSE, "unchecked": asked.form}
        return Brief(
            intent=Intent.WRITE,
            count=asked.poems,
            limits=limits,
            language=_language_named(task),
            **fields,
        )
    intent = Intent.WRITE if is_an_order(task) else Intent.CHAT
    return Brief(intent=intent, limits=limits, language=_language_named(task))


def is_pleasantry(message: str) -> bool:
    """Whether the whole message is a greeting or thanks."""
    return len(message) <= _SHORT and not _PLEASANTRY.sub("", message)


def is_an_order(message: str) -> bool:
    """Whether the message opens with "write" or its like."""
    return _ORDER.match(message) is not None


def is_small_talk(message: str) -> bool:
    """A greeting, thanks or a question: nothing that a rubric for writing could fairly score."""
    is_question = _QUESTION.search(message[:_SHORT]) is not None
    return is_pleasantry(message) or (is_question and not is_an_order(message))


def is_a_question(message: str) -> bool:
    """Whether the message is one short line that asks, and is no poem."""
    asks = _asks(message) or is_small_talk(message)
    return asks and len(message) <= 2 * _SHORT and not brings_a_text(message)


def is_a_plain_question(message: str) -> bool:
    """Whether it is a question or a pleasantry that names no part of a piece."""
    return is_small_talk(message) and not _PART.search(message)


def brings_a_text(message: str) -> bool:
    """Whether it has several lines, or a Chinese poem on one."""
    return "\n" in message.strip() or bool(own_poem(message))


def language_asked(request: str) -> str:
    """The name of a language after "in" or "into", or in Chinese; empty if there is none."""
    names = (
        found[1] or found[2][-2:]
        for found in _IN_A_LANGUAGE.finditer(request[:_READ_FOR_A_LANGUAGE])
    )
    return next((name for name in names if len(name) > 1 and language_code(name)), "")


def _language_named(message: str) -> str:
    """Any language that the message names, since the reply may then be in it."""
    words = re.findall(r"[A-Za-z]{4,}", message[:_READ_FOR_A_LANGUAGE])
    return next((word for word in words if language_code(word)), "")


def _is_in_hand(piece: Piece, history: Sequence[Message]) -> bool:
    """Whether "it" is still the piece: nothing but questions and thanks has come since."""
    if selected_lines(history, piece.current):
        return True
    for message in reversed(history):
        if piece.current.text in message.content:
            return True
        if message.role == "user" and not is_small_talk(message.content):
            return False
    return not history


def _asks(message: str) -> bool:
    return message.rstrip().endswith(("?", "？", "吗", "嗎"))


def _follow_up(
    task: str, piece: Piece | None, previous: Rubric, history: Sequence[Message]
) -> Brief | None:
    """A pick among the options, a named part of the piece, or an order to change "it"."""
    if piece and piece.offer and (pick := _PICK.fullmatch(task.strip())):
        return Brief(intent=Intent.REVISE, option=value_of(pick[1]) or 0)
    means_it = _CHANGE.search(task) and (piece is None or _is_in_hand(piece, history))
    if is_small_talk(task) or is_an_order(task) or not (means_it or _PART.search(task)):
        return None
    lines = _line_named(task, piece) if piece else ()
    if lines and _OPTIONS.search(task):
        return Brief(intent=Intent.OPTIONS, lines=lines, count=0)
    form = named_form(task) or FREE_VERSE  # "The poem" is no request for free verse.
    counts = tuple(each for each in limits_of(previous) if isinstance(each, Count))
    return Brief(
        intent=Intent.REVISE,
        lines=lines,
        lifted=counts if _LENGTH.search(task) else (),
        **form_fields("" if form == FREE_VERSE else form),
    )


def _line_named(task: str, piece: Piece) -> tuple[int, ...]:
    """One line or none: of two, one may be named to be kept."""
    found = list(_LINE.finditer(task))
    if len(found) != 1 or re.search(r"(?i)\b(?:keep|but|except)\b|留|除|不[变變动動]", task):
        return ()
    count = len(lines_of(piece.current.text, piece.current.rubric))
    figure = found[0][1] or found[0][2]
    number = (value_of(figure) or 0) if figure else count
    return (number,) if 0 < number <= count else ()
