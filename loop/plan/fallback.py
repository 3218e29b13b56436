"""Guesses the brief from a message's wording. In doubt, it is ordinary chat.

The writer starts on this guess, and it serves alone where no model reads the message.
"""

import re
from collections.abc import Sequence

import prosody
from loop.checks.kinds import Count
from loop.checks.reading import stated_limits
from loop.model.base import Message
from loop.plan.forms import form_fields
from loop.plan.own_text import OPINION, own_poem
from loop.records import Brief, Intent, Piece, StatedLimit, lines_of
from loop.rubric.model import FREE_VERSE, Rubric, limits_of
from loop.text.languages import language_code
from loop.text.numerals import value_of
from loop.turn import Plan
from prosody.requests import named_form, requested

_SHORT = 120
"""Characters. A longer message brings matter of its own, so it is no mere follow-up."""
_READ_FOR_A_LANGUAGE = 2000


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_PLEASANTRY = _any_of(
    r"\b(?:hi|hello|hey|there|thanks?|thx|cheers|ok(?:ay)?|great|nice|lovely|good|cool|perfect|wow"
    r"|beautiful|wonderful|bye|morning|evening|night|lol|yes|no|you|so|very|much|a lot|i|love|like"
    r"|it|that|this|that['’]?s|is|one|really|got|job|well done|amazing|awesome|see|later|poem)\b",
    r"[你您]好|[谢謝]+[你您]?|多[谢謝]|感[谢謝]|辛苦|再[见見]|[早晚]安|早上好|不[错錯]|[写寫改]得|喜[欢歡]"
    r"|收到|明白|厉害|[很真太挺]|[好棒美赞]|[的了啦啊呀吧哦嗯哈我]",
    r"[\W_]",
)
_QUESTION = _any_of(
    r"^\W*(?:what|why|who|when|where|which|how|is|are|was|were|do|does|did)\b(?! about| if)",
    r"\b(?:explain|translate|tell me|summari[sz]e)\b",
    r"什[么麼]|啥|为何|怎[么麼样](?!改)|如何|[谁誰哪]|多少|几点|解[释釋]|翻[译譯]|[赏賞]析|介[绍紹]|告[诉訴]我",
    r"你[会會]",
)
_PRAISE = _any_of(
    r"\b(?:thanks?|love|great|perfect|beautiful)\b|[谢謝]|喜[欢歡]|[很真得]好|不[错錯]"
)
_WRITE = _any_of(
    r"(?:^|[.!?,:;\n]|\b(?:please|you|and|now|then|me|to))\s{0,4}"
    r"(?:write|draft|compose|create|prepare|produce)\b",
    r"\b(?:give me|i need|i want|i'd like) an?\b",
    r"(?<![怎么麼何缩縮大小重再])[写寫](?![得的了法过過])|[创創]作|起草|[拟擬]一|[填作来來]一?[首篇阕]",
)
_LENGTH = _any_of(
    r"\b(?:short(?:er|en)|longer|lengthen|brief(?:er)?|expand|condense|trim)\b",
    r"[短长長][一点點些]|[缩縮加][短长長写寫]|[扩擴][写寫充]|精[简簡]|太[短长長]|更[短长長]",
)
_NUMBER = r"\d{1,2}|[一二两三四五六七八九十]{1,3}"
_LINE = _any_of(
    rf"\bline (\d{{1,2}})\b|第({_NUMBER})[句行]", r"\b(?:last|final) line\b|[结結末尾]句"
)
_PART = _any_of(
    r"\b(?:line \d{1,2}|(?:first|second|third|last|final) line|the ending)\b"
    r"(?! of (?!the poem|this))",
    r"\b(?:the (?:rhyme|volta|couplet)|stanza)\b",
    rf"第{_NUMBER}[句行]|[结結末尾]句|[首颔頷颈頸尾][联聯]|[上下][片阕闋]",
    r"[韵韻][脚腳]|[换換][个個]?(?:[韵韻]|[词詞]牌)",
)
_ORDER_ABOUT_IT = _any_of(
    r"\b(?:make|turn|fix|change|improve|polish|tighten|shorten|rewrite|redo|revise)"
    r" (?:it|that|the (?:poem|title))\b",
    r"^more \w+, less \w+\W*$|\btry again\b|^\W*(?:rewrite|redo|revise)\W*$",
    r"^\W*(?:(?:a bit|a little|even) \w+er|(?:short|long|simpl|sadd|dark|warm|funni)er"
    r"|(?:(?:less \w+|more \w+(?:ic|al|ive|ful|ous|ete|id|ery))\W*)+)(?:\W+please)?\W*$",
    r"^[请請]?(?:再|更)\w{1,4}(?:一?[点點些]|一次)\W*$|^重[写寫]",
    r"^(?:短|[长長])一?[点點些]\W*$|[这這那][首句联聯]\w?(?:太|不[够夠好]|[改换換])",
)
_SWAP = re.compile(r"把(\w{1,6})[改换換]成\w{1,6}")
_RECAST = _any_of(r"^\W*(?:now |ok |再)?(?:as an? |[改换換变變]写?[成为為])")
_OPTIONS = _any_of(r"\b(?:options|alternatives)\b|[备備][选選]|[选選][择擇]")
_PICK = _any_of(rf"(?:option |[就用]?第)?({_NUMBER})(?:[个個]吧?)?\W*")
_EARLIER = _any_of(r"\b(?:previous|earlier|last) version\b|(?:之前|上一|原[来來])那?[个個]?版")
_SEVERAL_PARTS = _any_of(
    r"然[后後]|[并並][将將]|\. Then\b", r"(?s:\d.?[汉漢]?字.{8,}?\d.?[汉漢]?字)"
)
_IN_A_LANGUAGE = re.compile(r"\b(?:in|into) ([A-Za-z]{4,})\b|([一-鿿]{1,3}?[文语語])")


def guess(
    task: str, piece: Piece | None, previous: Rubric | None, history: Sequence[Message]
) -> Brief:
    """`previous` is the rubric that a follow-up would keep."""
    if is_pleasantry(task):
        # "Yes" may be the answer to a question, and then asks for something.
        asks = any(
            each.rstrip().endswith(("?", "？"))
            for each in (task, *(m.content for m in history[-1:]))
        )
        return Brief(small_talk=not asks)
    limits = _limits(task)
    if not _orders_a_poem(task) and (own := own_poem(task)) and _is_brought(own, task):
        return Brief(
            intent=Intent.REVIEW, text=own, **form_fields(named_form(task.replace(own, "")) or "")
        )
    if previous and len(task) <= _SHORT and (found := _follow_up(task, piece, previous, history)):
        return found.model_copy(update={"limits": limits})
    if asked := requested(task):
        fields = form_fields(asked.form, language_asked(task))
        if asked.waived:
            fields = {"form": FREE_VERSE, "unchecked": asked.form}
        return Brief(intent=Intent.WRITE, count=asked.poems, limits=limits, **fields)
    return Brief(intent=Intent.WRITE if _commission(task) else Intent.CHAT, limits=limits)


def is_unsure(plan: Plan) -> bool:
    """Whether the message shows signs of verse that the guess could make nothing of."""
    return not plan.brief.form and bool(named_form(plan.task) or own_poem(plan.task))


def is_pleasantry(request: str) -> bool:
    return len(request) <= _SHORT and not _PLEASANTRY.sub("", request)


def is_small_talk(request: str) -> bool:
    """A greeting, thanks or a question: nothing that a rubric for writing could fairly score."""
    is_question = _QUESTION.search(request[:300]) is not None
    return is_pleasantry(request) or (is_question and not _commission(request))


def language_asked(request: str) -> str:
    names = (
        found[1] or found[2][-2:]
        for found in _IN_A_LANGUAGE.finditer(request[:_READ_FOR_A_LANGUAGE])
    )
    return next((name for name in names if len(name) > 1 and language_code(name)), "")


def _orders_a_poem(task: str) -> bool:
    """Then one that it quotes is a model to follow, unless an opinion of that is asked."""
    order = _commission(task).partition("\n")[0]
    return bool(order and not OPINION.search(task) and requested(order))


def _is_brought(own: str, task: str) -> bool:
    """Any four short clauses make a 古绝, so that form alone does not show a poem."""
    if own != task.strip():
        return OPINION.search(task.replace(own, "")) is not None
    return not (prosody.check(own).form or "").endswith("古绝")


def _limits(task: str) -> tuple[StatedLimit, ...]:
    """Where a reply has several parts, the wording cannot tell which of them a length is for."""
    is_unsure = _SEVERAL_PARTS.search(task)
    found = (each for each in stated_limits(task) if not (is_unsure and isinstance(each, Count)))
    return tuple(StatedLimit(check=each) for each in found)


def _follow_up(
    task: str, piece: Piece | None, previous: Rubric, history: Sequence[Message]
) -> Brief | None:
    """Only where the message plainly points at the piece."""
    if piece and piece.offer and (pick := _PICK.fullmatch(task.strip())):
        return Brief(intent=Intent.REVISE, option=value_of(pick[1]) or 0)
    if is_small_talk(task) or _PRAISE.search(task) or _commission(task):
        return None
    if piece and _EARLIER.search(task):
        return Brief(intent=Intent.RESTORE)
    form = named_form(task)
    swap = _SWAP.fullmatch(task)
    swaps = swap and (piece is None or form or swap[1] in piece.current.text)
    means_it = swaps or _ORDER_ABOUT_IT.search(task) or (form and _RECAST.match(task))
    if not (_PART.search(task) or (means_it and (not piece or _is_in_hand(piece, history)))):
        return None
    lines = _lines_named(task, piece) if piece else ()
    if lines and _OPTIONS.search(task):
        return Brief(intent=Intent.OPTIONS, lines=lines, count=0)
    if piece and piece.current.own and not (lines or form):
        lines = piece.current.faulty_lines
    counts = tuple(each for each in limits_of(previous) if isinstance(each, Count))
    return Brief(
        intent=Intent.REVISE,
        lines=lines,
        lifted=counts if _LENGTH.search(task) else (),
        # "The poem" is no request for free verse.
        **form_fields(form if form and (form != FREE_VERSE or "free" in task.lower()) else ""),
    )


def _is_in_hand(piece: Piece, history: Sequence[Message]) -> bool:
    """Whether "it" is still the piece: nothing but questions and thanks has come since."""
    for message in reversed(history):
        if piece.current.text in message.content:
            return True
        if message.role == "user" and not (
            is_small_talk(message.content) or _PART.search(message.content)
        ):
            return False
    return not history


def _lines_named(task: str, piece: Piece) -> tuple[int, ...]:
    """One line or none: of two, one may be named to be kept."""
    found = list(_LINE.finditer(task))
    if len(found) != 1 or re.search(
        r"\b(?:keep|but|except)\b|留|除|不[变變动動]", task, re.IGNORECASE
    ):
        return ()
    count = len(lines_of(piece.current.text, piece.current.rubric))
    figure = found[0][1] or found[0][2]
    number = (value_of(figure) or 0) if figure else count
    return (number,) if 0 < number <= count else ()


def _commission(request: str) -> str:
    """The words from "write" on, unless they are part of a question about writing."""
    verb = _WRITE.search(request)
    if verb is None or _QUESTION.search(request[max(0, verb.start() - 40) : verb.end()]):
        return ""
    return request[verb.start() : verb.end() + 100]


def is_a_question(message: str) -> bool:
    """One short line that asks, and is no poem. It is all that a chat which is grading goes by."""
    asks = message.rstrip().endswith(("?", "？", "吗", "嗎")) or is_small_talk(message)
    return (
        asks
        and len(message) <= 2 * _SHORT
        and "\n" not in message.strip()
        and not own_poem(message)
    )
