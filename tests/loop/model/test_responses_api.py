import pytest

from loop import Loop
from loop.model import Message, Request, Usage, read_json
from tests.fakes.model_server import Http, error, events
from tests.fakes.providers import openai
from tests.fakes.scripted import Reply, calls, verdict
from tests.loop.model.requests import HELLO, JUDGE, WITH_TOOLS
from tests.loop.model.test_images import RED
from tests.loop.samples import HAIKU


@pytest.fixture
async def switched(server, connect):
    """A model that has learnt that it needs this API."""
    model = connect(reasoning_effort="high", max_tokens=99)
    server.script([error(404, "This model is only supported in v1/responses."), "fine"])
    await model.complete(HELLO)
    server.requests.clear()
    return model


async def test_a_current_openai_model_keeps_the_verse_tools_and_its_reasoning(server, connect):
    replies = iter([calls("check_lines", lines=HAIKU.split("\n")), HAIKU])
    server.script(writer=openai(lambda asked: next(replies)), verdict=openai(verdict()))
    outcome = await Loop(connect(reasoning_effort="low")).run("Write a haiku about rain.")
    assert (outcome.status, outcome.reply, server.refused) == ("satisfied", HAIKU, [])
    last = server.asked("writer")[-1]
    assert "check_lines" in last.tools
    assert (last.body["reasoning"], last.body["store"]) == ({"effort": "low"}, False)
    thought, call, result = last.body["input"][-3:]
    assert (thought["encrypted_content"], call["call_id"]) == ("sealed", result["call_id"])


async def test_schemas_pictures_streams_limits_and_usage_carry_over(server, switched):
    server.script(Reply("Half a poem", cut_off=True, tokens=(11, 3)), verdict=verdict())
    assert "criteria" in read_json(
        (
            await switched.complete(
                JUDGE.model_copy(
                    update={"messages": (Message(role="user", content="Rate.", images=(RED,)),)}
                )
            )
        ).message.content
    )
    seen = []
    reply = await switched.complete(HELLO.model_copy(update={"on_text": seen.append}))
    assert (seen, reply.cut_off) == (["Half", "Half a", "Half a poem"], True)
    assert reply.usage == Usage(calls=1, prompt_tokens=11, completion_tokens=3)
    assert server.requests[0].messages[0].images[0].data == RED.data
    assert [asked.body["max_output_tokens"] for asked in server.requests] == [99, 99]


def said(*parts, **fields):
    return {"type": "message", "content": list(parts)} | fields


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (Http(200, {"output": [said({"type": "refusal", "refusal": "No."})]}), "refused"),
        (Reply("", cut_off=True), "out_of_tokens"),
        (
            Http(
                200,
                {
                    "output": [],
                    "status": "incomplete",
                    "incomplete_details": {"reason": "content_filter"},
                },
            ),
            "filtered",
        ),
        (events({"type": "error", "code": "context_length_exceeded", "message": "No."}), "context"),
        (
            events(
                {"type": "response.failed", "response": {"error": {"code": "insufficient_quota"}}}
            ),
            "quota",
        ),
        (Http(200, "<title>Sign in</title>"), "provider"),
    ],
)
async def test_a_response_without_an_answer_names_its_cause(server, switched, response, kind):
    server.script(response)
    assert (await switched.complete(HELLO)).kind == kind


async def test_a_remark_before_the_answer_is_no_part_of_it(server, switched):
    remark = said({"type": "output_text", "text": "I will write."}, phase="commentary")
    server.script(Http(200, {"output": [remark, said({"type": "output_text", "text": "Rain."})]}))
    assert (await switched.complete(HELLO)).message.content == "Rain."


async def test_a_stream_without_its_last_event_is_cut_off(server, switched):
    server.script(events({"type": "response.output_text.delta", "delta": "Half a"}, end=""))
    reply = await switched.complete(HELLO)
    assert (reply.message.content, reply.cut_off) == ("Half a", True)


@pytest.mark.parametrize(
    ("takes_none", "tools", "effort", "logged"),
    [(True, ("look_up",), "none", "does not reason"), (False, (), "high", "without tools")],
)
async def test_behind_a_gateway_without_this_api_reasoning_goes_before_tools_do(
    server, connect, caplog, takes_none, tools, effort, logged
):
    server.paths.remove("/v1/responses")
    server.script(openai("fine", takes_none=takes_none))
    model = connect(reasoning_effort="high")
    for request in (WITH_TOOLS, WITH_TOOLS, HELLO):
        assert (await model.complete(request)).message.content == "fine"
    sent = [(asked.tools, asked.body["reasoning_effort"]) for asked in server.requests[-2:]]
    assert sent == [(tools, effort), ((), "high")]
    assert caplog.text.count(logged) == 1


async def test_its_thinking_is_not_sent_to_a_model_that_speaks_chat_completions(
    server, switched, model
):
    server.script([calls("look_up"), "fine"])
    reply = await switched.complete(WITH_TOOLS)
    result = Message(role="tool", tool_call_id="call_look_up", content="42")
    await model.complete(Request(messages=(*HELLO.messages, reply.message, result)))
    assert "sealed" in str(reply.message.extra)
    assert "sealed" not in str(server.requests[1].body)


async def test_the_phase_of_what_the_model_said_is_sent_back(server, switched):
    remark = said({"type": "output_text", "text": "Let me look."}, phase="commentary")
    call = {"type": "function_call", "call_id": "c1", "name": "look_up"}
    server.script([Http(200, {"output": [remark, call]}), "fine"])
    earlier = (*HELLO.messages, Message(role="assistant", content="Hello."), *HELLO.messages)
    first = await switched.complete(WITH_TOOLS.model_copy(update={"messages": earlier}))
    await switched.complete(WITH_TOOLS.model_copy(update={"messages": (*earlier, first.message)}))
    phases = [item.get("phase") for item in server.requests[-1].body["input"][:4]]
    assert phases == [None, "final_answer", None, "commentary"]
