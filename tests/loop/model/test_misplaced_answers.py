"""An answer in the wrong place or wrapping still reaches the user, the checker and the verdict."""

import json

import pytest

from loop import Loop
from tests.fakes.model_server import completion, delta, events
from tests.fakes.scripted import verdict
from tests.loop.model.requests import HELLO
from tests.loop.model.samples import CALL, DSML
from tests.loop.samples import HAIKU, NOTE_REQUEST


def framed(frame, rating="A"):
    return lambda asked: frame(json.dumps(verdict(rating, gap="Flat.")(asked)))


@pytest.mark.parametrize(
    "frame",
    [
        lambda text: completion("", reasoning_content=text),
        lambda text: completion(None, reasoning=f"```json\n{text}\n```"),
        lambda text: events(delta(reasoning_content=text[:9]), delta(reasoning_content=text[9:])),
        lambda text: f'{{"verdict": {text}}}',
        lambda text: f"[{text}]",
        lambda text: f'```json\n{{"result": {{"data": {text}}}, "ok": true}}\n```',
        lambda text: json.dumps({"name": "verdict", "arguments": text}),
        lambda text: text.replace('"A"', '"\u200bA"'),
        lambda text: text.replace('"A"', '"A\\ufe0f\u2060"').replace('"rating', '"\ufeffrating'),
        lambda text: "\ufeff" + text.replace('"A"', '"\u200eA"'),
    ],
)
async def test_a_verdict_is_read_at_the_first_asking(server, model, frame):
    server.script(writer="Gulls.", verdict=framed(frame))
    outcome = await Loop(model).run(NOTE_REQUEST)
    assert (outcome.status, outcome.score) == ("satisfied", 100)
    assert sorted(server.purposes) == ["brief", "verdict", "writer"]


async def test_a_wrapper_with_two_verdicts_gives_neither(server, model):
    server.script(writer="Gulls.", verdict=framed(lambda text: f'{{"a": {text}, "b": {text}}}'))
    assert (await Loop(model).run(NOTE_REQUEST)).score is None


async def test_thinking_is_never_taken_for_a_draft(server, model):
    server.script(writer=completion("", reasoning_content='{"plan": "rain"}'))
    assert (await model.complete(HELLO)).kind == "empty"


@pytest.mark.parametrize("written", [f"{HAIKU}\n\n{DSML}", DSML, CALL])
async def test_a_tool_call_written_as_text_never_reaches_the_checker(server, model, written):
    server.script(writer=lambda asked: written if asked.tools else HAIKU, verdict=verdict())
    outcome = await Loop(model).run("Write a haiku about rain.")
    assert (outcome.status, [each.draft for each in outcome.rounds]) == ("satisfied", [HAIKU])
    assert model.abilities.tools
