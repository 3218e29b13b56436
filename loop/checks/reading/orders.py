"""Finds the clauses of a sentence that make a demand of the whole reply."""

import re

from loop.checks.kinds import Check
from loop.checks.reading import grammar
from loop.checks.reading.demands import BANNABLE, demands_in
from loop.checks.reading.frames import POLITE, REPLY
from loop.checks.reading.passages import QUOTATION, Masked
from loop.checks.reading.whole_reply import Context, opens_as_an_order

# A list of quoted words, or of marks, is not split at its commas.
_BREAK = rf"(,? and |,? (?=but )|[,;] ?)(?! ?(?:and |n?or )?(?:{QUOTATION}|{BANNABLE}))"
_EXCEPTION = r"\b(?:except|apart from|but|then|first|also in|translation)\b|除|然后|先|译文"
_NARROWS = rf"{_EXCEPTION}|{grammar.EACH}|{grammar.PART}"
_LABELS_A_PART = rf"(?:{grammar.TITLE}|{grammar.PART}|paragraph):"
_IS_A_QUESTION = r"(?!.*\b(?:can|could|would|will) you\b|.*(?:能否|可以)).*\?$"
_YOUR_REPLY = r"\byour (?:\w+ )?(?:answer|response|reply)\b"
_ANSWERS = rf"^{POLITE}(?:answer|reply|respond) |(?:回答|回复|作答)\W*$"
_STAYS_WITH_THE_REPLY = (
    rf"{POLITE}{REPLY} (?:must|should|needs|has to)|{POLITE}(?:do not|don't|avoid|include)\b"
    rf"|(?:also|additionally|finally|please|(?:in|throughout) {REPLY})$"
)
_VERBLESS = r"(?:no|with|without|in|all|only|entirely|using)\b"
_MANNERS = (
    (r" (?=without (?:using|saying) )", grammar.HAS_AN_ACTOR),
    (r" (?=without |(?:entirely|only) (?:in|using) |using only )", grammar.HAS_A_TOPIC),
)
"""Where a task's manner starts, and what in the task would make that somebody else's manner."""

# What these leave out is for the judge; the check that remains must hold all the same.
_WEAKENINGS = (
    (r"\bbut (?=make sure|please)", "and "),
    (r"\bit's\b", "it is"),
    (r"\b(a title),? (?:that is )?(?:(?:wrapped|contained|written) )?in [a-z ]*brackets\b", r"\1"),
    (r"^要求:|(?<=\w) please(?=\W*$)", ""),
)


def _clauses(sentence: str) -> list[tuple[str, str]]:
    """Each clause, with what joins it to the one before."""
    for pattern, replacement in _WEAKENINGS:
        sentence = re.sub(pattern, replacement, sentence)
    first, *rest = re.split(_BREAK, sentence)
    others = list(zip(rest[::2], rest[1::2], strict=True))
    for start, someone_else in _MANNERS:
        task, *manner = re.split(start, first, maxsplit=1)
        if manner and re.match(grammar.TASK, task) and not re.search(someone_else, task):
            return [("", task), (",", manner[0]), *others]
    return [("", first), *others]


def _is_about_something_else(unread: list[str]) -> bool:
    """As "in the chorus" and "the hero is shy" are, and so all that follows them."""
    asides = [
        each for each in unread if not re.match(f"{grammar.TASK}|{_STAYS_WITH_THE_REPLY}", each)
    ]
    if any(re.search(rf"{grammar.TITLE}|^when\b|[里中]面?$", each) for each in asides):
        return True
    return bool(asides) and asides[0] == unread[0] and not opens_as_an_order(unread[0])


def _goes_on_with_a_topic(joint: str, clause: str, unread: list[str]) -> bool:
    """As in "explain why Hebrew has no vowels and no capital letters"."""
    if not re.match(_VERBLESS, clause) or re.match(_STAYS_WITH_THE_REPLY, unread[-1]):
        return False
    return "," not in joint or bool(re.search(grammar.TELLS_OF_SOMETHING, unread[0]))


def _is_only_mentioned(clause: str, context: Context) -> bool:
    """With no task yet, "it should …" goes on with a remark, and a rule may be asked about."""
    if context.after_a_task:
        return False
    is_vague = re.match(rf"{_VERBLESS}(?!.*allowed)|{POLITE}{REPLY} ", clause)
    return bool(is_vague and context.previous) or context.following.endswith("?")


def _binds_the_reply(joint: str, clause: str, unread: list[str], context: Context) -> bool:
    """`unread` holds the earlier clauses of the sentence that are no demands."""
    if re.search(_YOUR_REPLY, clause):
        return True
    answers = re.search(_ANSWERS, clause)
    if unread:
        is_astray = _is_about_something_else(unread) or _goes_on_with_a_topic(joint, clause, unread)
        return bool(answers or context.one_piece) and not is_astray
    return bool(answers) or (context.one_piece and not _is_only_mentioned(clause, context))


def orders_in(sentence: str, request: Masked, context: Context) -> list[Check]:
    """The demands of a sentence, unless its other clauses confine them to a part of the reply."""
    if re.search(f"{grammar.EACH}|{_LABELS_A_PART}", context.previous):
        return []
    if re.match(_IS_A_QUESTION, sentence) or re.search(grammar.RELENTS, context.following):
        return []
    found: list[Check] = []
    unread: list[str] = []
    for joint, clause in _clauses(sentence):
        if not (checks := demands_in(clause, request)):
            unread.append(clause)
        elif _binds_the_reply(joint, clause, unread, context):
            found += checks
    return [] if re.search(_NARROWS, re.sub("开头|结尾", "", " ".join(unread))) else found
