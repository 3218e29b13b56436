"""Decides whether an amount is a limit on the whole reply."""

import re
from dataclasses import dataclass

from loop.checks.reading import grammar
from loop.checks.reading.amounts import Amount, amounts_in

MAX_TITLE_LENGTH = 40
"""A limit above this, in a clause after a title is mentioned, is not the title's."""

_LABEL = r"(?:length|word count|requirements?|constraints?|rules?|note|important|format|要求|注意)"
_QUESTION = r"(?:what|why|who|when|where|which|how)\b"


@dataclass(frozen=True, slots=True)
class Context:
    """What the rest of the request says about a sentence's limits."""

    one_piece: bool
    """Whether one thing is asked for, so that "it" and a bare limit mean the reply."""
    previous: str = ""
    following: str = ""
    after_a_task: bool = False


def clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in re.split(grammar.CLAUSE_BREAK, sentence)]


def _only_limits(clause: str) -> bool:
    return any(re.fullmatch(grammar.NAMES_THE_PIECE, each.before) for each in amounts_in(clause))


def _is_task(clause: str) -> bool:
    """Whether the clause asks for a piece, and does not only say how to write it."""
    manner = r"\w+ (?:only )?(?:in|with|as|using|it (?:in|as)|(?:your|the) (?:answer|response))\b"
    if re.match(rf"(?:please )?{manner}", clause) and not re.match(r"summar|transl", clause):
        return False
    return bool(re.match(grammar.TASK, clause)) and not _only_limits(clause)


def sets_a_task(sentence: str) -> bool:
    return any(map(_is_task, clauses(sentence)))


def asks_for_one_piece(sentences: list[str]) -> bool:
    """Whether the request is for a single text: not several, not code, not advice on another."""
    tasks = [clause for sentence in sentences for clause in clauses(sentence) if _is_task(clause)]
    if len(tasks) > 1 or any(re.search(grammar.ASKS_FOR_ADVICE, each) for each in sentences):
        return False
    # What follows "about" is the topic, and may name anything.
    asked = [re.split(r"\b(?:about|on|why|how|between)\b|关于", task)[0] for task in tasks]
    made = [
        each for each in asked if not re.match(r"(?:please )?(?:explain|describe|summar)", each)
    ]
    return not any(re.search(f"{grammar.SEVERAL}|{grammar.CODE}", each) for each in made)


def with_piece_named(sentences: list[str]) -> list[str]:
    """After "write a short ad", "the ad" is the reply: it becomes "the text", which is read."""
    task = next(filter(None, (re.match(grammar.KIND_OF_PIECE, each) for each in sentences)), None)
    if task is None:
        return sentences
    kind = task["kind"]
    others = {*re.findall(rf"\b(?:{grammar.OTHER_KINDS})\b", task.string), "summary"}
    if kind in {"riddle", "question", "puzzle", "quiz"}:
        others.add("answer")
    names = dict.fromkeys(others, "other") | {kind: "text"}

    def renamed(found: re.Match[str]) -> str:
        return found[1] + names.get(found[2], found[2])

    named = r"\b((?:the|your(?! answer)) (?:entire |whole )?)([a-z-]+)\b(?!')"
    return [re.sub(named, renamed, each) for each in sentences]


def _sides(amount: Amount) -> tuple[str, str, str]:
    """The earlier clauses, and this clause before and after the amount."""
    breaks = list(re.finditer(grammar.CLAUSE_BREAK, amount.before))
    start = breaks[-1].end() if breaks else 0
    tail = re.split(rf"{grammar.CLAUSE_BREAK}|[.!?。:]", amount.after)[0]
    return amount.before[:start], amount.before[start:].lstrip(), tail.rstrip()


def _follows_a_part(amount: Amount, earlier: str) -> bool:
    could_be_a_title = (amount.check.max or amount.check.min or 0) <= MAX_TITLE_LENGTH
    is_length = amount.check.unit in {"words", "characters"}
    if is_length and could_be_a_title and re.search(grammar.TITLE, earlier):
        return True
    return bool(re.search(f"{grammar.EACH}|{grammar.PART}", earlier))


def opens_as_an_order(earlier: str) -> bool:
    """Whether the clauses before a limit address the writer, and are not a label or a story."""
    if not earlier.strip(" ("):
        return True
    if not earlier.isascii() and not re.search("[a-z] [a-z]", earlier):
        return not re.match(r"我(?!想|要|需)|这|那|他|她", earlier)
    return any(
        re.match(
            rf"{grammar.TASK}|{_LABEL}|{_QUESTION}"
            r"|(?:please )?(?:be|keep|use|make|shorter|longer)\b",
            clause,
        )
        or re.match(rf"(?:{grammar.NAMES_THE_REPLY})\w", clause)
        or _only_limits(clause)
        for clause in clauses(earlier)
    )


def _stands_alone(amount: Amount) -> bool:
    """As in "Keep it under 50 words", or "Describe Paris, in two sentences"."""
    earlier, lead, tail = _sides(amount)
    if not (re.fullmatch(grammar.NAMES_THE_PIECE, lead) and re.fullmatch(grammar.ENDS_THERE, tail)):
        return False
    # "Include two sentences" and "…, and two sentences" may be only a part.
    if amount.is_bare and (
        re.search("include|包含", lead) or (not lead and "and " in earlier[-4:])
    ):
        return False
    if amount.is_bare and re.match(grammar.ANOTHER_PIECE, amount.after.lstrip()):
        return False
    if not lead and amount.after.startswith(":"):
        return False  # a heading or a grade: "Under 300 words: C"
    fronted = not earlier and lead == "in " and sets_a_task(amount.after)
    asks = amount.after.endswith("?") and not earlier and not re.match("c(?:an|ould) you", lead)
    if asks and not (lead == "in " and amount.after.startswith(",")):
        return False
    return fronted or (opens_as_an_order(earlier) and not re.search(grammar.ANOTHER_PIECE, earlier))


def _belongs_to_the_task(amount: Amount) -> bool:
    """As in "Write a 300+ word summary", or "Explain tides in three sentences"."""
    earlier, lead, tail = _sides(amount)
    if re.search(grammar.ANOTHER_PIECE, amount.before + amount.after):
        return False
    if amount.is_chinese:
        is_part = re.search(grammar.TITLE, tail) or re.search(grammar.PART, tail)
        return not is_part and bool(re.fullmatch(grammar.CHINESE_TASK, f"{lead}§{tail}"))
    if re.fullmatch(grammar.OBJECT_OF_TASK, lead):
        if re.search(r"\ban? $", lead):
            return not re.search(f"{grammar.TITLE}|{grammar.PART}", " ".join(tail.split()[:2]))
        is_word_list = amount.is_bare and amount.check.unit in {"words", "characters"}
        goes_on = re.match(grammar.GOES_ON_AS_TOPIC, tail) or re.fullmatch(grammar.ENDS_THERE, tail)
        return bool(goes_on) and not is_word_list
    # "Two sentences on cost" may be a part of the piece; "400 words about cost" is the piece.
    sizes_it = lead.endswith(" of ") or (amount.check.unit == "words" and not amount.is_bare)
    has_topic = sizes_it and re.match(grammar.GOES_ON_AS_TOPIC, tail)
    if not (has_topic or re.fullmatch(grammar.ENDS_THERE, tail)):
        return False
    return _is_attached(amount, lead if re.match(grammar.TASK, lead) else earlier + lead)


def _is_attached(amount: Amount, lead: str) -> bool:
    """Whether a limit at the end of a task is tied to the task, and not to a thing within it."""
    opening = re.match(rf"{grammar.TASK}|(?:what|who) (?:is|are|was)\b", lead)
    # With an unknown verb, lines may be lines of code, and a bare amount anything at all.
    if not opening and not amount.is_bare and amount.check.unit in {"words", "sentences"}:
        opening = re.match(grammar.ANY_ORDER, lead) if lead.endswith(" in ") else None
    if not opening:
        return False
    link = re.search(grammar.ATTACHED_TO_TASK, lead)
    subject = lead[opening.end() : link.start() if link else None]
    is_direct = len(subject.split()) <= 4 and not re.search(r"\b(?:about|on|of|from)\b|:", subject)
    if re.search(grammar.SUBORDINATE, subject):
        return False
    if not is_direct and re.search(grammar.ANOTHER_TEXT, subject):
        return False
    if link and not link["loose"]:
        return True
    # "A story of three lines" is a limit; "a story about a vow of three words" is not.
    makes = re.match(rf"(?:{grammar.OBJECT_OF_TASK})|(?:please )?(?:shorten|condense|expand)", lead)
    has_verb = re.search(r"\b(?:to|must|should|keep|be|is|are|use)\b", subject)
    return bool(makes) and (is_direct or not (amount.is_bare or has_verb))


def limits_the_reply(amount: Amount, context: Context) -> bool:
    """Whether the amount can only be meant as a limit on the whole reply."""
    earlier, lead, tail = _sides(amount)
    if re.match(rf"[ ,(]*(?:for |in )?(?:{grammar.EACH})[ a-z]{{0,12}}(?:[.,)]|$)", amount.after):
        return False
    if re.search(grammar.EACH_PART, amount.before):
        return False
    if re.fullmatch(grammar.NAMES_THE_REPLY, lead):
        return bool(re.fullmatch(grammar.ENDS_THERE, tail)) and not re.search(grammar.EACH, earlier)
    if not context.one_piece or _follows_a_part(amount, earlier + lead):
        return False
    if re.search(grammar.EACH, tail) or re.search(
        r"\b(?:then|followed by)\b|然后|再", amount.after
    ):
        return False
    if _stands_alone(amount):
        return bool(earlier) or not _follows_a_part(amount, context.previous)
    return _belongs_to_the_task(amount)
