"""Replies that break off, are refused or go silent, and what they cost."""

import asyncio

import pytest

from loop import Loop
from loop.calls import Calls
from tests.fakes.model_server import HangUp, Http, Streamed, completion, delta, error, events
from tests.fakes.scripted import Gate, Slow
from tests.loop.model.requests import HELLO, JUDGE

WATCHED = HELLO.model_copy(update={"on_text": lambda text: None})
BROKEN = ["abort", "repetition", "model_length", "sensitive", "network_error", "coined_tomorrow"]
LONG = "word " * 400


@pytest.mark.parametrize("reason", [*BROKEN, "stop", "eos", "eos_token", "STOP", "end_turn", None])
async def test_a_reply_is_whole_only_if_it_ends_for_a_good_reason(server, model, reason):
    last = {"choices": [{"delta": {}, "finish_reason": reason}]}
    server.script([completion("Half a", reason), events(delta(content="Half a"), last)])
    for request in (HELLO, WATCHED):
        assert (await model.complete(request)).cut_off == (reason in BROKEN)


async def test_a_reply_that_a_guardrail_left_empty_was_filtered(server, model):
    server.script(completion("", "guardrail_intervened"))
    assert (await model.complete(HELLO)).kind == "filtered"


@pytest.mark.parametrize(
    ("code", "kind", "passes"),
    [
        ("invalid_prompt", "filtered", False),
        ("cyber_policy", "filtered", False),
        ("image_too_small", "provider", False),
        ("coined_tomorrow", "provider", False),
        ("server_error", "provider", True),
        ("vector_store_timeout", "provider", True),
        ("rate_limit_exceeded", "rate_limit", True),
        (None, "provider", True),
    ],
)
async def test_an_error_in_a_stream_is_retried_only_if_it_may_pass(
    server, model, code, kind, passes
):
    server.script(events({"error": {"message": "No.", "code": code}}))
    failure = await model.complete(WATCHED)
    assert (failure.kind, failure.transient) == (kind, passes)
    assert len(server.requests) == (4 if passes else 1)


async def test_a_policy_refusal_with_a_status_is_not_sent_again_in_other_shapes(server, model):
    server.script(error(400, "This request was flagged.", "cyber_policy"))
    assert (await model.complete(JUDGE)).kind == "filtered"
    assert len(server.requests) == 1


async def test_a_stream_may_outlast_the_timeout_while_it_keeps_writing(server, connect):
    server.script(Streamed(*[Slow(0.1, "a")] * 15))
    assert (await connect(timeout=1).complete(WATCHED)).message.content == "a" * 15
    assert len(server.requests) == 1


async def test_a_stream_that_goes_silent_times_out_and_is_charged(server, connect):
    server.script(Streamed(LONG, Gate("late")))
    failure = await connect(timeout=0.5).complete(WATCHED)
    assert (failure.kind, failure.usage.completion_tokens) == ("timeout", 2 * 500)


async def test_a_call_that_timed_out_unstreamed_is_streamed_from_then_on(server, connect):
    server.script(Streamed(*[Slow(0.1, "a")] * 12))
    model = connect(timeout=0.8)
    for _ in range(2):
        assert (await model.complete(HELLO)).message.content == "a" * 12
    assert [asked.body.get("stream") for asked in server.requests] == [None, True, True]


async def test_what_was_written_before_the_connection_dropped_is_charged(server, model):
    server.script([Streamed(LONG, HangUp()), "fine"])
    assert (await model.complete(WATCHED)).usage.completion_tokens > 500


async def test_a_stopped_call_is_recorded_with_its_prompt_thinking_and_text(server, model):
    gate, heard = Gate(""), asyncio.Event()

    def stream():
        yield delta(reasoning_content=LONG)
        yield delta(content=LONG)
        gate.opened.result(30)

    server.script(Http(200, stream()))
    calls, watched = Calls(Loop(model)), {"on_text": lambda text: heard.set()}
    asking = asyncio.create_task(calls.ask("write", "writer", HELLO.model_copy(update=watched)))
    await heard.wait()
    asking.cancel()
    await asyncio.wait([asking])
    gate.release()
    [call] = calls.made
    assert (call.usage.calls, call.usage.prompt_tokens, call.usage.completion_tokens) == (
        1,
        7,
        1000,
    )
