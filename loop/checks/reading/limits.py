"""Turns the sentences of a request, or one criterion, into checks."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from loop.checks.kinds import Check, Contains, Count, Json, Title
from loop.checks.reading import grammar
from loop.checks.reading.amounts import amounts_in, reworded
from loop.checks.reading.demands import IN_QUOTES, demands_in
from loop.checks.reading.orders import orders_in
from loop.checks.reading.passages import MAX_SENTENCE_CHARACTERS, masked, own_sentences, plain_lines
from loop.checks.reading.whole_reply import (
    Context,
    asks_for_one_piece,
    limits_the_reply,
    sets_a_task,
    with_piece_named,
)


def _merged(counts: list[Count]) -> Count | None:
    """The one limit that several on the same unit make; None where they disagree."""
    lows = {count.min for count in counts if count.min is not None}
    highs = {count.max for count in counts if count.max is not None}
    if len(lows) > 1 or len(highs) > 1:
        return None
    low, high = next(iter(lows), None), next(iter(highs), None)
    if low is not None and high is not None and low > high:
        return None
    return Count(unit=counts[0].unit, min=low, max=high)


def _subject(check: Check) -> tuple[str, str]:
    if isinstance(check, Count):
        return check.kind, check.unit
    return check.kind, check.text.casefold() if isinstance(check, Contains) else ""


def _consistent(checks: list[Check]) -> Iterator[Check]:
    """One check for each thing that is limited, leaving out those that contradict each other."""
    groups: dict[tuple[str, str], list[Check]] = {}
    for check in dict.fromkeys(checks):
        groups.setdefault(_subject(check), []).append(check)
    # A title or a greeting may come before the words that a text is to start with.
    if ("title", "") in groups:
        groups.pop(("starts_with", ""), None)
    for group in groups.values():
        counts = [check for check in group if isinstance(check, Count)]
        if counts and (merged := _merged(counts)):
            yield merged
        elif len(group) == 1:
            yield group[0]


def _top_is_taken(checks: list[Check], sentences: list[str]) -> bool:
    """A title is looked for at the top, where something else may have to stand."""
    encloses = Json() in checks or IN_QUOTES[0] in checks
    return encloses or any(re.search(grammar.COMES_FIRST, each) for each in sentences)


def stated_limits(request: str) -> tuple[Check, ...]:
    """The unmistakable limits that a request puts on the whole reply."""
    text = masked(request)
    sentences = [reworded(sentence) for sentence in own_sentences(text)]
    one_piece = asks_for_one_piece(sentences)
    if one_piece:
        sentences = with_piece_named(sentences)
    found: list[Check] = []
    label = previous = ""
    after_a_task = False
    for sentence, following in zip_longest(sentences, sentences[1:], fillvalue=""):
        # The items of a list are read under its lead-in: "For each tweet:".
        context = Context(one_piece, f"{label} {previous}".strip(), following, after_a_task)
        if re.match(grammar.SECOND_THOUGHTS, sentence):
            found.clear()
        is_order = not re.search(grammar.NOT_AN_ORDER, f"{label} {sentence}")
        if is_order and not re.match(grammar.DESCRIBES, sentence):
            found += [
                each.check for each in amounts_in(sentence) if limits_the_reply(each, context)
            ]
            found += orders_in(sentence, text, context)
        label, previous = sentence if sentence.endswith(":") else label, sentence
        after_a_task = after_a_task or (
            sets_a_task(sentence) and not re.match(grammar.FINDS, sentence)
        )
    if _top_is_taken(found, sentences):
        found = [check for check in found if not isinstance(check, Title)]
    return tuple(_consistent(found))


def _as_count(criterion: str) -> Count | None:
    """The limit of a criterion that holds one or two amounts and nothing else."""
    counts: list[Count] = []
    for clause in re.split(r"(?<!\d),|,(?!\d)", reworded(criterion)):
        amount = next(amounts_in(clause.strip()), None)
        if not amount or amount.is_rough:
            return None
        names_it = re.fullmatch(
            f"{grammar.NAMES_THE_REPLY}|{grammar.NAMES_THE_PIECE}", amount.before
        )
        if not names_it or not re.fullmatch(r"(?: in (?:total|length)| total|之间)?", amount.after):
            return None
        counts.append(amount.check)
    return _merged(counts) if len({count.unit for count in counts}) == 1 else None


def as_check(criterion_text: str) -> Check | None:
    """The check that says all that a criterion says, if there is one."""
    text = masked(criterion_text)
    criterion = " ".join(plain_lines(text.text)).lower().rstrip(" .。;")
    if len(criterion) > MAX_SENTENCE_CHARACTERS:
        return None
    demands = demands_in(criterion, text)
    return demands[0] if len(demands) == 1 else _as_count(criterion)
