"""What real providers do, through the real SDK."""

import pytest

from loop.model.base import Message, Request, ToolCall, Usage
from loop.model.replies import read_json
from tests.fakes.model_server import Http, completion, delta, error, events, strict_schema_faults
from tests.fakes.scripted import Fail, Reply, verdict
from tests.loop.model.requests import HELLO, JUDGE, VERDICT, WITH_TOOLS, closed


def formats(server):
    return [asked.body.get("response_format", {}).get("type") for asked in server.requests]


def rejecting(*kinds, response):
    return lambda asked: (
        response if asked.body.get("response_format", {}).get("type") in kinds else "{}"
    )


@pytest.mark.parametrize("status", [400, 422])
async def test_a_rejected_schema_steps_down_to_json_mode_and_stays_there(server, model, status):
    refusal = error(status, "This response_format type is unavailable now")
    server.script(rejecting("json_schema", response=refusal))
    assert (await model.complete(JUDGE)).message.content == "{}"
    await model.complete(JUDGE)
    assert formats(server) == ["json_schema", "json_object", "json_object"]


async def test_rejected_json_mode_steps_down_to_text_that_states_the_shape(server, model):
    refusal = error(400, "Unrecognized request argument supplied: response_format")
    server.script(rejecting("json_schema", "json_object", response=refusal))
    await model.complete(JUDGE)
    await model.complete(JUDGE)
    assert formats(server) == ["json_schema", "json_object", None, None]
    assert '"imagery"' in server.requests[-1].messages[0].content


@pytest.mark.parametrize(
    "response",
    [
        error(400, "Something odd happened."),
        error(400, "Invalid schema for response_format 'verdict': too many properties"),
        error(400, "Blocked.", "content_filter"),
        Http(422, {"detail": [{"msg": "bad", "input": "a user wrote json_schema"}]}),
    ],
)
async def test_a_400_for_another_cause_is_not_remembered(server, model, response):
    server.script([response, "{}"])
    await model.complete(JUDGE)
    await model.complete(JUDGE)
    assert formats(server)[-1] == "json_schema"


async def test_a_step_down_that_did_not_help_is_not_remembered(server, model):
    server.script([*[error(400, "response_format, or something")] * 3, "{}"])
    assert (await model.complete(JUDGE)).kind == "provider"
    await model.complete(JUDGE)
    assert formats(server) == ["json_schema", "json_object", None, "json_schema"]


async def test_bounds_are_taken_out_for_a_strict_provider(server, model):
    assert strict_schema_faults(VERDICT, allow_bounds=False)
    server.script(verdict=verdict("A", gap="flat", imagery="D"))
    criteria = read_json((await model.complete(JUDGE)).message.content)["criteria"]
    assert formats(server) == ["json_schema"]
    assert [(key, c["rating"], c["points"], c["gap"]) for key, c in criteria.items()] == [
        ("imagery", "poor", 2, "flat"),
        ("maxLength", "good", 10, ""),
    ]


def test_the_strict_check_finds_optional_keys_and_open_objects():
    assert strict_schema_faults(VERDICT) == []
    assert strict_schema_faults(closed(inner=VERDICT | {"required": []}))
    assert strict_schema_faults(closed(inner=VERDICT | {"additionalProperties": True}))


async def test_json_mode_gets_the_word_json(server, model):
    server.script(rejecting("json_schema", response=error(400, "json_schema is not supported")))
    await model.complete(JUDGE)
    assert (formats(server)[-1], server.refused) == ("json_object", [])


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("A fine poem, I would say.", None),
        ('Sure:\n```json\n{"gap": "say "moon", once"}\n```', {"gap": 'say "moon", once'}),
        ('{"reasoning": "good"}', {"reasoning": "good"}),
    ],
)
async def test_an_ignored_schema_gives_what_was_said_and_no_rating(server, model, content, value):
    server.script(content)
    assert read_json((await model.complete(JUDGE)).message.content) == value


@pytest.mark.parametrize(
    "response",
    [
        completion("<think>hm</think>\nHello"),
        completion("hm\n</think>\nHello"),
        completion("Hello", reasoning_content="hm"),
        completion([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Hello"}]),
    ],
)
async def test_thinking_stays_out_of_the_reply(server, model, response):
    server.script(response)
    assert (await model.complete(HELLO)).message == Message(role="assistant", content="Hello")


async def test_no_sampling_setting_is_sent_unless_configured(server, connect):
    await connect().complete(HELLO)
    await connect(temperature=0, max_tokens=50).complete(HELLO)
    plain, configured = (asked.body for asked in server.requests)
    assert plain.keys() == {"model", "messages", "store"}
    assert configured == plain | {"temperature": 0, "max_tokens": 50}


async def test_a_reasoning_model_gets_its_limit_under_the_name_it_asks_for(server, connect):
    server.script([error(400, "'max_tokens' is not supported. Use 'max_completion_tokens'."), "ok"])
    await connect(max_tokens=50).complete(HELLO)
    assert server.requests[1].body.keys() == {"model", "messages", "store", "max_completion_tokens"}


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (completion("", "length"), "out_of_tokens"),
        (completion("<think>and so on", "length"), "out_of_tokens"),
        (completion(None, "content_filter"), "filtered"),
        (completion(None, refusal="No."), "refused"),
        (completion(" \n", None), "empty"),
    ],
)
async def test_an_empty_reply_names_its_cause_and_its_cost(server, model, response, kind):
    server.script(response)
    failure = await model.complete(HELLO)
    assert (failure.kind, len(server.requests)) == (kind, 1)
    assert failure.usage.prompt_tokens > 0


@pytest.mark.parametrize(
    ("reason", "cut_off"), [("length", True), ("content_filter", True), (None, False)]
)
async def test_a_draft_that_stopped_early_is_marked(server, model, reason, cut_off):
    server.script(completion("Half a", reason))
    assert (await model.complete(HELLO)).cut_off is cut_off


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ({"error": {"message": "Upstream died", "code": 502}, "choices": None}, "Upstream died"),
        ("<html><title>Sign in</title><a>billing</a></html>", "Sign in"),
        ({"choices": [{"message": {"content": "Ha"}, "error": {"message": "Lost"}}]}, "Lost"),
        ({"choices": []}, "choices"),
        ({"choices": [{"message": {"content": 7}}]}, "7"),
        ([1], "1"),
    ],
)
async def test_a_200_that_is_no_completion_is_a_provider_error(server, model, body, detail):
    server.script(Http(200, body))
    failure = await model.complete(HELLO)
    assert failure.kind == "provider"
    assert detail in failure.detail


async def test_spent_quota_is_not_retried_and_a_rate_limit_is(server, model):
    server.script([Fail("quota"), Fail("rate_limit"), "fine"])
    assert (await model.complete(HELLO)).kind == "quota"
    assert len(server.requests) == 1
    assert (await model.complete(HELLO)).message.content == "fine"


@pytest.mark.parametrize(
    "chunks",
    [
        [
            delta(content="Hel"),
            delta(content="lo"),
            {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 2}},
        ],
        [
            delta({"prompt_tokens": 9, "completion_tokens": 1}, content="Hel"),
            delta({"prompt_tokens": 9, "completion_tokens": 2}, content="lo"),
        ],
    ],
)
async def test_streamed_usage_is_asked_for_and_the_last_count_is_taken(server, connect, chunks):
    server.script(events(*chunks))
    reply = await connect(stream=True).complete(HELLO)
    assert server.requests[0].body["stream_options"] == {"include_usage": True}
    assert reply.message.content == "Hello"
    assert reply.usage == Usage(calls=1, prompt_tokens=9, completion_tokens=2)


@pytest.mark.parametrize(
    "response", [completion("床前明月光"), events(delta(content="床前明月光"))]
)
async def test_absent_usage_is_estimated(server, model, response):
    server.script(response)
    usage = (await model.complete(HELLO)).usage
    assert usage == Usage(calls=1, prompt_tokens=7, completion_tokens=5)


async def test_a_model_that_only_streams_is_streamed_and_its_tool_call_put_together(server, model):
    first = {"index": 0, "id": "c", "function": {"name": "look_up", "arguments": '{"a"'}}
    second = {"index": 0, "id": None, "function": {"arguments": ": 1}"}}
    stream = events(delta(tool_calls=[first]), delta(tool_calls=[second]))
    server.script([error(400, "This model only support stream mode"), stream])
    reply = await model.complete(WITH_TOOLS)
    assert server.requests[1].body["stream"]
    assert reply.message.tool_calls == (ToolCall(id="c", name="look_up", arguments='{"a": 1}'),)


async def test_a_stream_that_breaks_off_is_a_cut_off_draft(server, model):
    server.script(events(delta(content="Half a"), end=""))
    assert (await model.complete(HELLO)).cut_off


async def test_one_system_message_goes_first_and_roles_alternate(server, model):
    roles = ("user", "system", "user", "assistant", "system", "user")
    await model.complete(Request(messages=[Message(role=role, content=role) for role in roles]))
    assert [m.role for m in server.requests[0].messages] == ["system", "user", "assistant", "user"]


async def test_a_tool_call_is_never_sent_without_a_result(server, model):
    call = Message(role="assistant", tool_calls=[ToolCall(id="c", name="look_up", arguments="{}")])
    await model.complete(Request(messages=(*HELLO.messages, call, *HELLO.messages)))
    assert server.refused == []
    assert server.requests[0].messages[2].tool_call_id == "c"


@pytest.mark.parametrize(
    "response",
    [
        error(400, "gemma3 does not support tools"),
        error(404, "No endpoints found that support tool use."),
        error(500, "tools param requires --jinja flag"),
    ],
)
async def test_a_model_without_tools_goes_on_without_them(server, model, response):
    server.script(lambda asked: response if asked.tools else "fine")
    assert (await model.complete(WITH_TOOLS)).message.content == "fine"
    await model.complete(WITH_TOOLS)
    assert [asked.tools for asked in server.requests] == [("look_up",), (), ()]


async def test_a_message_with_a_tool_call_is_echoed_whole(server, model):
    call = {
        "id": "c",
        "type": "function",
        "function": {"name": "look_up", "arguments": "{}"},
        "extra_content": {"google": {"thought_signature": "abc"}},
    }
    response = completion(None, "tool_calls", tool_calls=[call], reasoning_content="hm")
    server.script([response, "fine"])
    reply = await model.complete(WITH_TOOLS)
    result = Message(role="tool", tool_call_id="c", content="42")
    await model.complete(Request(messages=(*HELLO.messages, reply.message, result)))
    assert server.requests[1].body["messages"][1] == response.body["choices"][0]["message"]


def long_chat():
    history = [Message(role=r, content=f"{r}{n}") for n in range(4) for r in ("user", "assistant")]
    rules, draft = Message(role="system", content="rules"), Message(role="user", content="draft")
    return Request(messages=(rules, *history, draft), history=range(1, 9))


async def test_an_overflow_drops_the_oldest_history_until_it_fits(server, model):
    server.script(lambda asked: Fail("context") if len(asked.messages) > 4 else Reply("fits"))
    assert (await model.complete(long_chat())).message.content == "fits"
    assert server.requests[-1].text.split() == ["rules", "user3", "assistant3", "draft"]


async def test_an_overflow_never_drops_the_draft(server, model):
    server.script(Fail("context"))
    assert (await model.complete(long_chat())).kind == "context"
    assert server.requests[-1].text.split() == ["rules", "draft"]
