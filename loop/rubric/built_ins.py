"""The rubrics that ship with Redraft, from prompts/rubrics/."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from loop.rubric.model import Origin, Rubric
from loop.rubric.validation import validated

# By its place, not by importing it: a user's own prompts.py would be found first.
PROMPTS_FOLDER = Path(__file__).parents[2] / "prompts"
BUILT_IN_NAMES = (
    "ci",
    "shi",
    "old-style",
    "duilian",
    "sonnet",
    "haiku",
    "tanka",
    "verse",
    "free-verse",
    "school-essay",
    "english-essay",
    "email",
)


def built_in(name: str, language: str = "en") -> Rubric | None:
    """The packaged rubric with that name or alias, worded in `en` or `zh`."""
    return find_built_in(name, language, _packaged)


def find_built_in(name: str, language: str, text_of: Callable[[str], str]) -> Rubric | None:
    """As `built_in`, where `text_of` gives a prompt file's text, which may be an operator's."""
    wanted = "-".join(name.lower().replace("_", " ").split())
    for known in BUILT_IN_NAMES:
        text = text_of(f"rubrics/{known}.toml")
        if wanted == known or wanted in _source(text).get("aliases", ()):
            return _rubric(text, "zh" if language.lower().startswith("zh") else "en")
    return None


@cache
def _packaged(name: str) -> str:
    return (PROMPTS_FOLDER / name).read_text("utf-8")


@cache
def _source(text: str) -> dict[str, Any]:
    return tomllib.loads(text)


@cache
def _rubric(text: str, language: str) -> Rubric:
    source = _worded(_source(text), language)
    dimensions = [
        {"name": each["name"], "points": each["points"], "criteria": [each]}
        for each in source["criteria"]
    ]
    fields = source | {"dimensions": dimensions, "origin": Origin.BUILT_IN}
    return validated(Rubric.model_validate(fields))


def _worded(value: Any, language: str) -> Any:
    """Each table of `en` and `zh` stands for one of the two."""
    if isinstance(value, list):
        return [_worded(each, language) for each in value]
    if not isinstance(value, dict):
        return value
    if language in value:
        return value[language]
    return {key: _worded(each, language) for key, each in value.items()}
