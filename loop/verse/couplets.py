"""Handles a request for several answers (下联) to the first line of a couplet (上联)."""

import re

import prosody
from loop.records import without_annexes
from loop.rubric.model import Rubric, form_check

_LABEL = re.compile(r"^.{0,8}[:：]|^\W*\w{1,2}[.、．]")
_NO_CHARACTER = re.compile(r"[\W_]")


def given_line(rubric: Rubric) -> str:
    """The 上联, where the rubric asks for several answers to it."""
    form = form_check(rubric)
    pattern = prosody.pattern(form.name) if form and form.poems is not None else None
    return "，".join(each.text for each in pattern.lines if each.text) if pattern else ""


def answers_alone(text: str, rubric: Rubric) -> str:
    """Without the titles and the 上联 that a writer may repeat, if the answers can be told."""
    upper, form, body = given_line(rubric), form_check(rubric), without_annexes(text, rubric)
    if not (upper and form):
        return text
    rows = [_LABEL.sub("", row.replace(upper, "")).strip("*，；。 ") for row in body.split("\n")]
    bare = _NO_CHARACTER.sub("", upper)
    answers = [
        row
        for row in rows
        if len(found := _NO_CHARACTER.sub("", row)) == len(bare) and found != bare
    ]
    are_all = len(answers) == form.poems or (not form.poems and len(answers) > 1)
    return "\n".join(answers) + text[len(body) :] if are_all else text
