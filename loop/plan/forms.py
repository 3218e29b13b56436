"""Splits a form's name into what code can scan and what is left to the judge."""

from typing import TypedDict

import prosody
from loop.rubric.model import FREE_VERSE
from loop.text.languages import language_code
from prosody import Family, Pattern

_LONGEST_NAME = 200


class FormFields(TypedDict):
    form: str
    unchecked: str


def form_fields(name: str, language: str = "") -> FormFields:
    """As much of a form as code can scan, and the rest. What it cannot scan is still a poem."""
    words = name[:_LONGEST_NAME].split()
    for end in range(len(words), 0, -1):
        pattern = prosody.pattern(" ".join(words[:end]))
        if pattern is None:
            continue
        if pattern.name == FREE_VERSE or _can_scan(pattern, language):
            return {"form": pattern.name, "unchecked": " ".join(words[end:])}
        break
    return {"form": FREE_VERSE if words else "", "unchecked": " ".join(words)}


def _can_scan(pattern: Pattern, language: str) -> bool:
    if pattern.family is Family.FREE and not pattern.stanzas:
        return False
    if not language or pattern.language == "zh" or pattern.name.startswith("acrostic"):
        return True
    counts_either = pattern.family in {Family.HAIKU, Family.CUSTOM}
    return language_code(language) in ({"en", "zh"} if counts_either else {"en"})
