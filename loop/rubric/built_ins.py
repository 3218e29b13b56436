"""The rubrics that ship with Redraft, from prompts/rubrics/."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from loop.rubric.model import Origin, Rubric
from loop.rubric.validation import validated

BUILT_IN_NAMES = (
    "ci",
    "shi",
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
    """The built-in rubric with that name or alias, worded in `en` or `zh`."""
    wanted = "-".join(name.lower().replace("_", " ").split())
    for known in BUILT_IN_NAMES:
        if wanted == known or wanted in _source(known)["aliases"]:
            return _rubric(known, "zh" if language.lower().startswith("zh") else "en")
    return None


@cache
def _source(name: str) -> dict[str, Any]:
    return tomllib.loads((files("prompts") / "rubrics" / f"{name}.toml").read_text("utf-8"))


@cache
def _rubric(name: str, language: str) -> Rubric:
    source = _worded(_source(name), language)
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
