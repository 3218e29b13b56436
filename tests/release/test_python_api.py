"""`python_api.txt` has a name on each line; `...` stands for a default that is not a literal."""

import ast
import inspect
import pkgutil
import re

import pytest

import loop
import prosody
from tests.fakes.scripted import ScriptedModel, verdict
from tests.release.released import HAIKU, lines

LINE = re.compile(r"(async )?([\w.]+)(\(.*\))?(?: = (.*))?")
RELEASED = {found[2]: found for found in map(LINE.fullmatch, lines("python_api.txt"))}
Parameter = inspect.Parameter


def incompatibilities(written, today):
    """Why a call that fitted the signature `written` might not mean the same to `today`."""
    before = inspect.signature(eval(f"lambda {written[1:-1]}: None")).parameters
    now = inspect.signature(today).parameters
    for position, (name, old) in enumerate(before.items()):
        if old.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            if old.kind not in {each.kind for each in now.values()}:
                yield f"{old} is gone"
        elif not (new := now.get(name)):
            yield f"{name} is gone"
        elif new.kind not in (old.kind, Parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} is now {new.kind.description}"
        elif old.kind is not Parameter.KEYWORD_ONLY and list(now).index(name) != position:
            yield f"{name} has moved"
        elif old.default is not Parameter.empty and new.default is Parameter.empty:
            yield f"{name} is now required"
        elif old.default not in (Parameter.empty, ..., new.default):
            yield f"{name} now defaults to {new.default!r}"
    for name, new in now.items():
        gathers = new.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        if name not in before and new.default is Parameter.empty and not gathers:
            yield f"{name} is new and required"


@pytest.mark.parametrize("package", [loop, prosody])
def test_every_public_name_is_still_exported(package):
    owned = [name.split(".")[1] for name in RELEASED if name.startswith(f"{package.__name__}.")]
    assert set(owned) - {"model", "checks"} <= set(package.__all__)


def test_every_name_is_found_and_takes_the_calls_that_it_took():
    broken = []
    for name, line in RELEASED.items():
        is_async, _, signature, value = line.groups()
        today = pkgutil.resolve_name(name)
        if hasattr(today, "model_rebuild"):
            today.model_rebuild()  # Until it is built, a pydantic model shows no fields.
        if signature:
            broken += [f"{name}: {why}" for why in incompatibilities(signature, today)]
            if inspect.iscoroutinefunction(today) != bool(is_async):
                broken.append(f"{name}: it is awaited in one version only")
        if value and today.value != ast.literal_eval(value):
            broken.append(f"{name}: its value is now {today.value!r}")
    assert broken == []


@pytest.mark.parametrize(
    ("today", "fits"),
    [
        (lambda a, b=1, new=0, *, c=2, newer=0: None, True),
        (lambda a, *, c=2: None, False),
        (lambda a, new=0, b=1, *, c=2: None, False),
        (lambda a, *, b=1, c=2: None, False),
        (lambda a, b=3, *, c=2: None, False),
        (lambda a, b=1, *, c: None, False),
        (lambda a, b=1, *, c=2, new: None, False),
    ],
)
def test_only_an_optional_addition_counts_as_compatible(today, fits):
    assert (not list(incompatibilities("(a, b=1, *, c=2)", today))) is fits


@pytest.mark.parametrize(
    ("asked", "reply"), [("What is the capital of Peru?", "Lima."), ("Write a haiku", HAIKU)]
)
async def test_a_loop_with_no_new_argument_makes_the_calls_that_it_made(asked, reply):
    model = ScriptedModel(writer=reply, verdict=verdict())
    outcome = await loop.Loop(model).run(asked)
    assert (outcome.reply, outcome.status) == (reply, loop.Status.SATISFIED)
    assert model.purposes == ["writer", "verdict"]
    assert [(call.step, call.purpose) for call in outcome.calls] == [
        ("write.1.1", "writer"),
        ("judge.1.1", "judge"),
    ]
