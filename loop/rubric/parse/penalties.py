"""Reads deductions and caps on what code can measure: length, a title and typos.

Each part of a sentence is taken out as it is understood. If more than filler is left, the
sentence says something that a `Deduction` cannot, and the reader gives up.
"""

import re
from dataclasses import dataclass
from decimal import Decimal

from loop.rubric.figures import NUMBER, POINTS, number
from loop.rubric.model import Cap, Deduction
from loop.rubric.parse.lines import clauses, sentences
from loop.rubric.parse.sketch import DoubtError, Sketch
from loop.rubric.parse.vocabulary import NOTE, pattern

_N = f"({NUMBER})"
_LENGTH = r"(?:words?\b|characters?\b|个?[字词詞])"
HEADING = pattern(
    r"^(?:deductions?|penalt(?:y|ies)|caps?"
    r"|扣分(?:[项項]目?|[标標][准準]|[规規][则則]|细则|说明)?) ?(?:[:：]|$)"
)
_AMOUNT = pattern(
    rf"(?:\b(?:deduct|subtract|loses?|minus|take off|costs?) |(?<![\w-])[-–]){_N}(?: ?{POINTS})?"
    rf"|{_N}[ -]{POINTS} "
    r"(?:off|(?:is |are |will be )?(?:deducted|lost|taken off)|penalty|deduction)"
    rf"|(?<!最多)(?<!至多)[扣减][除去]?{_N}分"
)
_PLAIN_AMOUNT = pattern(rf"{_N} ?{POINTS}")
_MOST = pattern(
    r"(?:\b(?:up to(?: a maximum of)?|to a maximum of"
    r"|(?:a )?max(?:imum|\.)?(?: deduction)?(?: of|:)?"
    rf"|at most|no more than|capped at) -?){_N}(?: {POINTS})?(?! ?{_LENGTH})"
    rf"|(?:累[计計])?(?:最多|至多|上限|不超[过過])扣?{_N}分|扣[满完]{_N}分为止|{_N}分(?:封顶|为限)"
)
_CAP = pattern(
    r"(?:\b(?:capped at|cap(?: the \w+)? at"
    r"|(?:scores?|gets?|earns?|receives?) (?:at most|no more than|a maximum of)"
    r"|(?:cannot|can't|may not) (?:score (?:more than|above|over)|exceed)"
    rf"|max(?:imum)? (?:score|mark)(?: is| of|:)?) |(?<=words: )max(?:imum)? ){_N}(?: {POINTS})?"
    rf"|(?:[总總得]分)?(?:最高)?(?:不得?超[过過]|不得?高于|最高|最多[得给])[得给为]?{_N}分"
)
_PER = pattern(
    rf"\b(?:per|every|each) (?:full )?{_N}|每(?:少写?|多写?|超[出过]?|缺|错|有|出现)?{_N}"
)
_REPEATS = pattern(r"\b(?:per|every|each)\b|每[少多错]?")
_EACH = pattern(rf"{_REPEATS.pattern}|{_N}[个处]")
_BELOW = pattern(
    rf"\b(?:under|below|fewer than|less than|shorter than|short of) (?:the )?{_N}[ -]?{_LENGTH}?"
    rf"|(?:不足|少[于於]|不[满滿到]|低[于於]){_N}{_LENGTH}|{_N}字以下"
    rf"|要求(?:不少于)?{_N}字(?:以上)?(?=，每少)"
)
_ABOVE = pattern(
    rf"\b(?:over|above|more than|longer than|beyond) (?:the )?{_N}[ -]?{_LENGTH}?"
    rf"|(?:超[过過出]|多[于於]){_N}{_LENGTH}"
)
_FIELDS = {
    "has_title": pattern(
        r"\b(?:no|missing|without(?: a)?) title\b|\btitle is missing\b|\buntitled\b"
        r"|(?:[没沒]有?写?|不[写拟]|[无無]|缺少?|未[写拟]|漏[写拟])[标標]?[题題]目?"
    ),
    "typo_count": pattern(
        r"\b(?:typos?|spelling (?:errors?|mistakes?)|misspell(?:ings?|ed words?))\b|[错錯][别別]?字"
    ),
    "word_count": pattern(rf"\b(?:word count|length)\b|字[数數](?:不足)?|{_LENGTH}"),
}
_FILLER = pattern(
    r"\b(?:a|an|the|for|if|is|are|it|its|has|with|there|of|in|will|be|and|that|any|short|limit"
    r"|minimum|essays?|entry|entries|texts?|answers?|papers?|stor(?:y|ies)|pieces?|anything|you"
    r"|scripts?|work|score|total|distinct|repeats (?:count once|not counted))\b"
    r"|重[复複]的?不[计計]|作文|文章|全文|如果|[的者则若个处字]|\bwords\b"
)
_PENALISES = pattern(
    r"\b(?:deduct|subtract|penal[it]|loses?\b|minus\b|taken? off|capped\b)|扣.{0,6}分|减.{0,4}分"
    rf"|{POINTS} off\b"
)


@dataclass
class _Rest:
    """What is not yet understood of a rule."""

    text: str

    def take(self, source: re.Pattern[str]) -> re.Match[str] | None:
        if match := source.search(self.text):
            self.text = f"{self.text[: match.start()]} {self.text[match.end() :]}"
        return match

    def figure(self, source: re.Pattern[str]) -> Decimal | None:
        match = self.take(source)
        return number(next(filter(None, match.groups()), "1")) if match else None

    def field(self) -> str:
        return next((name for name, source in _FIELDS.items() if self.take(source)), "word_count")

    def finish(self) -> None:
        if any(character.isalnum() for character in _FILLER.sub("", self.text)):
            raise DoubtError(f"a rule says more: {self.text}")


def is_penalty(text: str) -> bool:
    if HEADING.match(text) or _PENALISES.search(text):
        return True
    measured = any(source.search(text) for source in (*_FIELDS.values(), _BELOW))
    return measured and bool(_AMOUNT.search(text) or _CAP.search(text))


def read_penalties(text: str, sketch: Sketch) -> None:
    for sentence in sentences(HEADING.sub("", NOTE.sub("", text))):
        for rule in _rules(sentence):
            _read_rule(rule.strip(" ,，;；.。"), sketch)


def _rules(sentence: str) -> list[str]:
    """Commas part two rules, but also a rule from its condition and from its maximum."""
    conditions = (_BELOW, _ABOVE, _FIELDS["has_title"], _FIELDS["typo_count"])
    rules: list[str] = []
    pending = ""
    for clause in clauses(sentence):
        if _AMOUNT.search(clause):
            rules.append(pending + clause)
            pending = ""
        elif pending or not rules or any(each.search(clause) for each in conditions):
            pending += clause
        else:
            rules[-1] += clause
    return [*rules, pending] if pending.strip() else rules


def _read_rule(text: str, sketch: Sketch) -> None:
    rest = _Rest(text)
    amount = rest.figure(_AMOUNT)
    # In "1 mark per typo, capped at 4" it is the deduction that is capped.
    may_cap = amount is None and not _REPEATS.search(text)
    if may_cap and (ceiling := rest.figure(_CAP)) is not None:
        sketch.caps.append(_cap(text, rest, ceiling))
        return
    most = rest.figure(_MOST)
    if amount is None and (amount := rest.figure(_PLAIN_AMOUNT)) is None:
        raise DoubtError(f"a deduction without an amount: {text}")
    below, above = rest.figure(_BELOW), rest.figure(_ABOVE)
    per = rest.figure(_PER) or rest.figure(_EACH)
    field = rest.field()
    rest.finish()
    bounded = below is not None or above is not None
    if bounded != (field == "word_count") or (field == "typo_count" and per is None):
        raise DoubtError(f"a deduction without its condition: {text}")
    sketch.deductions.append(
        Deduction(
            name=text, field=field, deduct=amount, per=per, min=below, max=above, max_deduction=most
        )
    )


def _cap(text: str, rest: _Rest, ceiling: Decimal) -> Cap:
    below = rest.figure(_BELOW)
    field = rest.field()
    rest.finish()
    if field == "has_title" and below is None:
        return Cap(name=text, field=field, below=Decimal(1), max_score=ceiling)
    if field == "word_count" and below is not None:
        return Cap(name=text, field=field, below=below, max_score=ceiling)
    raise DoubtError(f"a cap without its condition: {text}")
