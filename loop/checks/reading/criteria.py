"""Reads a rubric's criterion that states a check and nothing else."""

import re

from loop.checks.kinds import Case, Check, Contains, Edge, Json, Language, Title
from loop.checks.reading.counts import clauses_of, count_in, merged, plain
from loop.text.languages import language_code

_LONGEST = 500
_QUOTED = re.compile(r"""["“「《`'‘]([^"“”「」《》`\[\]{}…]+)["”」》`'’]""")
_SUBJECT = re.compile(
    r"^(?:(?:it|there|the (?:answer|response|reply|output|text)) )?(?:must |should )?"
    r"(?:(?:is|be) )?(?:全文|文中)?(?:必须)?"
)
_MARKS = {"commas": ",", "semicolons": ";", "exclamation marks": "!", "em dashes": "—"}
_NO = r"(?:no|(?:does )?not (?:use|contain|include))"


def as_check(criterion: str) -> Check | None:
    """The check that says all that a criterion says, if there is one."""
    if len(criterion) > _LONGEST:
        return None
    if (quoted := _QUOTED.search(criterion)) and quoted[1].strip():
        return _about_given_words(_predicate(criterion.replace(quoted[0], "§")), quoted[1].strip())
    counts = [count_in(each) for each in clauses_of(plain(criterion))]
    if all(counts):
        return merged(list(filter(None, counts)))
    return _about_the_whole(_predicate(criterion))


def _predicate(criterion: str) -> str:
    return _SUBJECT.sub("", plain(criterion)).rstrip(" .。;")


def _about_given_words(predicate: str, text: str) -> Check | None:
    """In `predicate`, § stands for the quoted `text`."""
    given = r"(?:the (?:exact )?(?:word|phrase) )?§"
    checks: dict[str, Check] = {
        r"(?:(?:the )?title (?:is|must be)|titled)(?: exactly)? §|标题[是为]§": Title(text=text),
        rf"(?:start|begin)s? with {given}|以§开头": Edge(kind="starts_with", text=text),
        rf"ends? with {given}|以§结尾": Edge(kind="ends_with", text=text),
        r"contains? §|(?:contain|include|use)s? the (?:word|phrase) §|包含§": Contains(text=text),
        rf"{_NO} {given}|不[得要]?(?:出现|使用)§": Contains(text=text, max=0),
    }
    return next((check for words, check in checks.items() if re.fullmatch(words, predicate)), None)


def _about_the_whole(predicate: str) -> Check | None:
    named = re.fullmatch(r"(?:written )?in ([a-z]{4,})", predicate)
    if named and (code := language_code(named[1])):
        return Language(language=code)
    checks: dict[str, Check] = {
        r"valid json": Json(),
        r"(?:(?:has|have|includes?) )?a title|有标题": Title(),
        r"(?:written )?(?:in )?all lower ?case": Case(case="lower"),
        **{f"{_NO} {name}": Contains(text=mark, max=0) for name, mark in _MARKS.items()},
    }
    return next((check for words, check in checks.items() if re.fullmatch(words, predicate)), None)
