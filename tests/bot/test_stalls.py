"""Long inputs must not hold the event loop. All is in processor time, and compared in one run."""

import gc
import time

import pytest

from bot.core.cards import Card, Span
from bot.doors.telegram.card_messages import contents
from loop import Loop
from loop.rubric.parse import read_rubric
from tests.fakes.scripted import ScriptedModel, verdict

LINE = "The boats come home at dusk across the bay\n"


@pytest.fixture(autouse=True)
def no_collections():
    gc.disable()
    yield
    gc.enable()


async def share_on_the_loop(work):
    await work(10)  # Compiles the templates.
    here, everywhere = time.thread_time(), time.process_time()
    await work(450)
    return (time.thread_time() - here) / (time.process_time() - everywhere)


async def test_a_long_request_is_read_off_the_event_loop():
    loop = Loop(ScriptedModel(writer="A reply.", verdict=verdict(), rubric={}))
    assert await share_on_the_loop(lambda lines: loop.run("Be brief. Do it. " * 2 * lines)) < 0.5


async def test_a_long_draft_is_checked_off_the_event_loop():
    async def write(lines):
        model = ScriptedModel(writer=LINE * 3 * lines, verdict=verdict(), repair={})
        await Loop(model).run("Write a sonnet.")

    assert await share_on_the_loop(write) < 0.5


async def test_a_long_text_is_graded_off_the_event_loop():
    rubric = read_rubric("- Imagery: 60 points\n- Rhythm: 40 points")
    loop = Loop(ScriptedModel(verdict=verdict(c1={"evidence": ["across the bay"]})))
    assert await share_on_the_loop(lambda lines: loop.grade(LINE * 2 * lines, rubric)) < 0.5


def test_a_card_of_many_parts_is_rendered_once_however_often_it_is_read_back():
    stored = Card(spans=(Span(text=LINE * 500),)).model_dump(mode="json")
    first, again = (contents(Card.model_validate(stored)) for _ in range(2))
    assert len(first) > 4
    assert all(one.part is other.part for one, other in zip(first, again, strict=True))
