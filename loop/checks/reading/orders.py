"""Finds the clauses of a sentence that make a demand of the whole reply."""

import re

from loop.checks.kinds import Check
from loop.checks.reading import grammar
from loop.checks.reading.demands import demands_in
from loop.checks.reading.frames import POLITE, REPLY
from loop.checks.reading.passages import QUOTATION, Masked
from loop.checks.reading.scope import Context, opens_as_an_order

# A list of quoted words is not split at its commas.
_BREAK = rf"(?:,? and |,? (?=but )|[,;] ?)(?! ?(?:and |or )?{QUOTATION})"
_EXCEPTION = r"\b(?:except|apart from|but|then|first|also in)\b|除|然后|先"
_NARROWS = rf"{_EXCEPTION}|{grammar.EACH}|{grammar.PART}"
_NAMES_THE_REPLY = r"\byour (?:\w+ )?(?:answer|response|reply|output)\b"
_LACKS_A_SUBJECT = (
    r"(?:must|should|cannot|can't|does|doesn't|is|has|no|with|without|using|only|entirely"
    r"|(?:use|contain|end|start|include|avoid)s)\b"
)
_MANNER = r" (?=without (?:using|saying) |(?:entirely|only) (?:in|using) |using only )"
# What these leave out is for the judge; the check that remains must hold all the same.
_WEAKENINGS = (
    (r"\bbut (?=make sure|please)", "and "),
    (r"\bit's\b", "it is"),
    (r"\b(a title),? (?:that is )?(?:(?:wrapped|contained|written) )?in [a-z ]*brackets\b", r"\1"),
    (r"^要求:", ""),
)


def _clauses(sentence: str) -> list[str]:
    for pattern, replacement in _WEAKENINGS:
        sentence = re.sub(pattern, replacement, sentence)
    first, *others = re.split(_BREAK, sentence)
    task, *manner = re.split(_MANNER, first, maxsplit=1)
    # In "a story of a man who speaks only in French", the manner is not the writer's.
    is_the_writers = re.match(grammar.TASK, task) and not re.search(grammar.HAS_AN_ACTOR, task)
    return [task, *manner, *others] if is_the_writers else [first, *others]


def orders_in(sentence: str, request: Masked, context: Context) -> list[Check]:
    """The demands of a sentence, unless its other clauses confine them to a part of the reply."""
    if re.search(grammar.EACH, context.previous) or context.previous.endswith("paragraph:"):
        return []
    clauses = _clauses(sentence)
    read = {clause: demands_in(clause, request) for clause in clauses}
    others = " ".join(clause for clause in clauses if not read[clause])
    if re.search(_NARROWS, re.sub("开头|结尾", "", others)):
        return []
    found: list[Check] = []
    for place, clause in enumerate(clauses):
        is_of_the_reply = context.one_piece or re.search(_NAMES_THE_REPLY, clause)
        if is_of_the_reply and _is_an_order(clause, clauses[:place], request, context):
            found += read[clause]
    return found


def _is_an_order(clause: str, earlier: list[str], request: Masked, context: Context) -> bool:
    """Neither "The hero is mute and must not say …" nor "It is a mess. No commas." is one."""
    if not re.match(_LACKS_A_SUBJECT, clause):
        return True
    if not earlier:
        return context.after_a_task or not re.match(r"(?:with )?no (?!.*allowed)", clause)
    lead = earlier[0]
    names_it = re.match(rf"{POLITE}{REPLY} (?:must|should)", lead)
    return bool(names_it or demands_in(lead, request)) or opens_as_an_order(lead)
