import asyncio
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop.model.streaming import TextStream
from tests.fakes.model_server import HangUp, Streamed, completion, delta, error, events
from tests.fakes.scripted import Gate, Reply
from tests.loop.model.requests import HELLO, WITH_TOOLS
from tests.loop.model.samples import MARKED_UP


def watched(request=HELLO):
    seen = []
    return request.model_copy(update={"on_text": seen.append}), seen


async def test_the_first_words_are_handed_over_while_the_rest_is_unwritten(server, model):
    gate, seen = Gate(" rain"), asyncio.Queue()
    server.script(Streamed("Cold", gate))
    call = asyncio.create_task(
        model.complete(HELLO.model_copy(update={"on_text": seen.put_nowait}))
    )
    assert await asyncio.wait_for(seen.get(), 30) == "Cold"
    gate.release()
    assert (await call).message.content == seen.get_nowait() == "Cold rain"


async def test_streaming_keeps_the_usage_and_the_connection(server, model):
    server.script(Reply("床前明月光", tokens=(11, 3)))
    replies = [await model.complete(watched()[0]) for _ in range(2)]
    assert ([each.usage.tokens for each in replies], server.connections) == ([14, 14], 1)


@given(st.sampled_from(MARKED_UP), st.integers(1, 9))
def test_no_markup_is_shown_wherever_the_pieces_end(sample, size):
    (written, answer), seen = sample, []
    preview = TextStream(seen.append)
    for piece in re.findall(f"(?s).{{1,{size}}}", written):
        preview.add(piece)
    assert seen[-1] == answer
    assert [text for text in seen if not answer.startswith(text)] == []


async def test_thinking_with_no_opening_tag_is_held_back_once_it_has_been_seen(server, model):
    server.script(Streamed("They want", " a planet.</thi", "nk>", "Mars."))
    await model.complete(HELLO)
    request, seen = watched()
    await model.complete(request)
    assert seen == ["Mars."]


async def test_a_retry_starts_the_text_again(server, model):
    server.script([Streamed("Cold", HangUp()), Streamed("Warm", " sun")])
    request, seen = watched()
    assert (await model.complete(request)).message.content == "Warm sun"
    assert seen == ["Cold", "", "Warm", "Warm sun"]


async def test_a_preview_that_raises_does_not_cost_the_reply(server, model, caplog):
    server.script(Streamed("Cold", " rain"))
    reply = await model.complete(HELLO.model_copy(update={"on_text": lambda text: 1 / 0}))
    assert (reply.message.content, caplog.text.count("preview failed")) == ("Cold rain", 1)


async def test_a_server_that_ignores_the_wish_to_stream_is_read_whole(server, model):
    server.script(completion("Cold rain"))
    assert (await model.complete(watched()[0])).message.content == "Cold rain"


@pytest.mark.parametrize(
    ("field", "refusal", "streams"),
    [
        ("stream", "Your organization must be verified to stream this model.", False),
        ("stream", "Streaming is not supported with tools.", False),
        ("stream_options", "Unrecognized request argument supplied: stream_options", True),
    ],
)
async def test_what_a_stream_cannot_have_is_left_out_from_then_on(
    server, model, field, refusal, streams
):
    server.script(lambda asked: error(400, refusal) if field in asked.body else "fine")
    for _ in range(2):
        assert (await model.complete(watched(WITH_TOOLS)[0])).message.content == "fine"
    assert [field in asked.body for asked in server.requests] == [True, False, False]
    assert (server.requests[-1].body.get("stream", False), model.abilities.tools) == (streams, True)


THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}


@pytest.mark.parametrize(
    "contents",
    [
        ["", [THOUGHT], "Lima is the capital."],
        [[THOUGHT, {"type": "text", "text": "Lima is "}], "the capital."],
        ["Lima", [{"type": "text", "text": " is "}], [{"type": "text", "text": "the capital."}]],
    ],
)
async def test_content_in_parts_loses_no_text(server, model, contents):
    server.script(events(*(delta(content=content) for content in contents)))
    request, seen = watched()
    assert (await model.complete(request)).message.content == seen[-1] == "Lima is the capital."


async def test_a_character_split_between_two_pieces_is_whole(server, model):
    server.script(events(delta(content="Rain \ud83c"), delta(content="\udf27")))
    request, seen = watched()
    assert (await model.complete(request)).message.content == seen[-1] == "Rain 🌧"


@pytest.mark.parametrize("index", [{}, {"index": 0}])
async def test_tool_calls_that_share_an_index_stay_apart(server, model, index):
    function = {"name": "look_up", "arguments": "{}"}
    server.script(
        events(*(delta(tool_calls=[{"id": id, "function": function} | index]) for id in "ab"))
    )
    calls = (await model.complete(WITH_TOOLS)).message.tool_calls
    assert [(call.id, call.arguments) for call in calls] == [("a", "{}"), ("b", "{}")]


def test_a_long_reply_is_not_read_again_for_every_piece():
    seen = []
    preview = TextStream(seen.append)
    for _ in range(10_000):
        preview.add("a word, ")
    assert len(seen) < 500
    assert len(seen[-1]) > 75_000
