"""OpenAI, DeepSeek, Ollama, DashScope, Gemini and llama.cpp, as they behave today."""

import json

import pytest

from bot.catalogue import LANGUAGES, Words
from loop import Loop
from loop.model import Message, Request, Usage
from loop.model.errors import diagnose
from loop.model.truncation import was_cut
from tests.fakes import providers
from tests.fakes.model_server import Http, completion, delta, error, events
from tests.fakes.scripted import Reply, verdict
from tests.loop.model.requests import HELLO, JUDGE, WITH_TOOLS
from tests.loop.samples import NOTE_REQUEST

SENTENCE = "The harbour lay still under a grey and windless sky. "
BILLING = "You exceeded your current quota, please check your plan and billing details."


def saying(*texts, **fields):
    roles = ("user", "assistant") * len(texts)
    messages = [Message(role=role, content=text) for role, text in zip(roles, texts, strict=False)]
    return Request(messages=messages, **fields)


def gemini(message, *details):
    fields = {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}
    return Http(429, [{"error": fields}])


@pytest.mark.parametrize(
    "response",
    [
        providers.deepseek("fine"),
        error(404, "The model `scripted` has been deprecated, learn more here."),
        error(400, "Cannot route scripted anywhere."),
        Http(410, "Gone"),
    ],
)
async def test_a_retired_model_is_reported_with_the_providers_list(server, model, response):
    server.models = ("deepseek-flash", "deepseek-v4-pro")
    server.script(response)
    failure = await model.complete(HELLO)
    assert (failure.kind, failure.served, len(server.requests)) == (
        "no_such_model",
        server.models,
        1,
    )
    assert all(
        "deepseek-flash, deepseek-v4-pro" in Words(each).failure(failure) for each in LANGUAGES
    )
    assert "try again" not in Words().failure(failure)


async def test_of_a_long_list_the_nearest_names_are_offered(server, model):
    server.models = ("scripted-2", *(f"other-{number}" for number in range(300)))
    server.script(error(400, "Model Not Exist"))
    served = (await model.complete(HELLO)).served
    assert ("scripted-2" in served, len(served)) == (True, 20)


@pytest.mark.parametrize("listed", [("scripted:latest",), ("models/scripted",), (), error(500, "")])
async def test_a_model_is_not_called_missing_unless_the_list_shows_it(server, model, listed):
    server.models = listed
    server.script(error(400, "scripted dislikes this"))
    assert (await model.complete(HELLO)).kind == "provider"


async def test_what_is_given_up_is_logged_once_and_without_the_key(server, connect, caplog):
    refusal = error(400, "does not support tools, plain-secret")
    server.script(providers.openai(lambda asked: refusal if asked.tools else "fine"))
    model = connect(temperature=0, api_key="plain-secret")
    for _ in range(3):
        assert (await model.complete(WITH_TOOLS)).message.content == "fine"
    temperature, tools = caplog.messages
    assert "no temperature" in temperature
    assert f"scripted at {server.host} goes without tools" in tools
    assert "plain-secret" not in tools
    assert not model.abilities.tools


async def test_an_effort_that_a_model_does_not_know_is_left_out(server, connect, caplog):
    server.script([error(400, '"llama3" does not support thinking'), "fine"])
    await connect(reasoning_effort="low").complete(HELLO)
    assert ["reasoning_effort" in asked.body for asked in server.requests] == [True, False]
    assert "no reasoning effort" in caplog.text


@pytest.mark.parametrize("reason", ["stop", "length"])
async def test_blank_json_is_asked_for_again_and_both_calls_are_counted(server, model, reason):
    blank = completion(" \n  ", reason, {"prompt_tokens": 10, "completion_tokens": 3})
    server.script([blank, Reply("{}", tokens=(10, 1))])
    reply = await model.complete(JUDGE)
    assert (reply.message.content, reply.usage.tokens) == ("{}", 24)
    assert server.requests[0].body == server.requests[1].body


async def test_json_that_stays_blank_is_asked_for_without_the_schema_and_then_given_up(
    server, model
):
    server.script(completion(" ", reasoning_content='Perhaps {"criteria": {}}, but no.'))
    assert (await model.complete(JUDGE)).kind == "empty"
    assert ["response_format" in asked.body for asked in server.requests] == [True, True, False]
    assert model.abilities.schemas


async def test_deepseek_gets_reasoning_on_earlier_turns_and_keeps_its_tools(server, connect):
    server.script(providers.deepseek("fine"))
    model, request = connect("deepseek-flash"), saying("a", "b", "c", tools=WITH_TOOLS.tools)
    for _ in range(2):
        assert (await model.complete(request)).message.content == "fine"
    assert [asked.tools for asked in server.requests] == [("look_up",)] * 3


@pytest.mark.parametrize("kept", [4096, 4095, 2050, 3000])
async def test_a_verdict_on_a_prompt_that_ollama_cut_is_not_shown(server, model, kept):
    server.script(writer=SENTENCE * 400, verdict=providers.ollama(verdict(), kept=kept))
    outcome = await Loop(model).run("Describe the harbour.")
    found = outcome.rounds[0].verdict
    assert outcome.status != "satisfied"
    assert (found.score, found.failure.cut_to) == (None, kept)
    assert all("OLLAMA_CONTEXT_LENGTH" in Words(each).failure(found.failure) for each in LANGUAGES)


async def test_a_cut_prompt_is_sent_again_with_less_history(server, model, caplog):
    server.script(providers.ollama(lambda asked: f"{len(asked.messages)} read"))
    reply = await model.complete(saying(*[SENTENCE * 100] * 4, "And now?", history=range(4)))
    assert reply.message.content == "3 read"
    assert "OLLAMA_CONTEXT_LENGTH" in caplog.text


async def test_a_cut_is_seen_in_a_stream_too(server, model):
    counted = {"choices": [], "usage": {"prompt_tokens": 4096}, "system_fingerprint": "fp_ollama"}
    server.script(events(delta(content="Fine."), counted))
    assert (await model.complete(saying(SENTENCE * 300))).cut_to == 4096


@pytest.mark.parametrize(
    ("text", "counted", "server", "cut"),
    [
        (SENTENCE * 400, 4096, "gateway", True),
        (SENTENCE * 400, 2050, "gateway", True),
        (SENTENCE * 1000, 3500, "gateway", True),
        ("秋天的港口很安静，没有一丝风。" * 600, 2050, "ollama", True),
        ("秋天的港口很安静，没有一丝风。" * 300, 2400, "ollama", False),
        (SENTENCE * 400, 200, "ollama", True),
        ("秋天的港口很安静，没有一丝风。" * 6, 64, "ollama", False),
        (SENTENCE * 300, 3300, "ollama", False),
        (SENTENCE * 160, 2050, "ollama", False),
        (("-" * 200 + "\n") * 200, 1500, "ollama", False),
        (SENTENCE * 310, 4096, "hosted", False),
        (SENTENCE * 1000, 3500, "hosted", False),
        (SENTENCE * 1000, 10, "gateway", False),
    ],
    ids=lambda value: str(value)[:9],
)
def test_a_cut_is_told_from_a_thrifty_tokeniser_or_a_careless_count(text, counted, server, cut):
    where = {"ollama": server == "ollama", "self_hosted": server != "hosted"}
    assert was_cut(saying(text).messages, counted, **where) is cut


async def test_cached_tokens_that_are_counted_apart_are_no_cut(server, model):
    usage = {"prompt_tokens": 1500, "prompt_tokens_details": {"cached_tokens": 10_000}}
    server.script(completion("Fine.", usage=usage))
    assert (await model.complete(saying(SENTENCE * 1000))).message.content == "Fine."


async def test_dashscopes_open_qwen_is_streamed(server, model):
    refusal = error(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    server.script(lambda asked: "{}" if asked.body.get("stream") else refusal)
    assert (await model.complete(JUDGE)).message.content == "{}"
    assert server.requests[-1].schema


@pytest.mark.parametrize(
    "response",
    [
        error(
            429, "Allocated quota exceeded, please increase your quota limit.", "insufficient_quota"
        ),
        error(
            429,
            f"{BILLING} See https://help.aliyun.com/error-code#token-limit",
            "insufficient_quota",
        ),
        gemini("Resource has been exhausted (e.g. check quota)."),
    ],
)
async def test_throttling_in_the_words_of_spent_quota_is_waited_out(server, model, response):
    server.script([response, "fine"])
    assert (await model.complete(HELLO)).message.content == "fine"


def test_the_same_words_are_throttling_at_dashscope_and_spent_quota_at_openai():
    body = json.dumps(error(429, BILLING, "insufficient_quota").body)
    assert diagnose(429, body, host="dashscope.aliyuncs.com").kind == "rate_limit"
    assert diagnose(429, body, host="api.openai.com").kind == "quota"


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (gemini(BILLING, {"retryDelay": "17s"}), [17]),
        (gemini(f"{BILLING} Please retry in 57.5s."), [57.5]),
        (error(429, "Rate limit reached. Please try again in 250ms."), [0.25]),
        (error(429, "Rate limit reached. Please try again in 7m12.5s."), []),
    ],
)
async def test_a_wait_that_the_body_names_is_honoured(server, model, waits, response, expected):
    server.script([response, "fine"])
    await model.complete(HELLO)
    assert waits == expected


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (
            gemini(
                BILLING,
                {"violations": [{"quotaId": "GenerateRequestsPerDay"}]},
                {"retryDelay": "9s"},
            ),
            "quota",
        ),
        (error(429, "Free allocated quota exceeded.", "insufficient_quota"), "quota"),
        (error(403, "Not supported", "unsupported_country_region_territory"), "region"),
        (error(400, "User location is not supported for the API use."), "region"),
        (error(403, "This model is not available in your region."), "region"),
    ],
)
async def test_what_waiting_cannot_mend_is_named_at_once(server, model, response, kind):
    server.script(response)
    assert ((await model.complete(JUDGE)).kind, len(server.requests)) == (kind, 1)


async def test_thinking_that_is_counted_only_in_the_total_is_paid_for(server, model):
    usage = {"prompt_tokens": 20, "completion_tokens": 198, "total_tokens": 623}
    server.script(completion("Fine.", usage=usage))
    assert (await model.complete(HELLO)).usage == Usage(
        calls=1, prompt_tokens=20, completion_tokens=603
    )


async def test_llama_cpp_gets_a_schemas_lengths_from_the_first_call_until_it_refuses(server, model):
    server.owned_by = "llamacpp"
    server.script(["{}", error(400, "Failed to parse grammar"), "{}"])
    for _ in range(2):
        await model.complete(JUDGE)
    assert ["maxItems" in str(asked.schema) for asked in server.requests] == [True, True, False]
    assert server.requests[-1].schema


async def test_later_rounds_begin_as_the_first_did_so_that_a_prompt_cache_serves(server, model):
    server.script(writer=["One.", "Two."], verdict=[verdict("C", gap="Flat."), verdict()])
    await Loop(model).run(f"{SENTENCE * 90}\n{NOTE_REQUEST}")
    for purpose in ("writer", "verdict"):
        first, second = server.asked(purpose)
        assert second.text.startswith(first.text[: 4 * 1024])
        assert len(first.text) > 4 * 1024
        assert (first.schema, first.tools) == (second.schema, second.tools)


async def test_a_model_that_cannot_stop_reasoning_gets_its_least_effort(server, connect):
    server.script(providers.openai("fine", takes_none=False))
    model = connect(reasoning_effort="none")
    for _ in range(2):
        await model.complete(HELLO)
    efforts = [asked.body["reasoning_effort"] for asked in server.requests]
    assert efforts == ["none", "minimal", "low", "low"]


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, 'Invalid JSON payload received. Unknown name "store": Cannot find field.'),
        Http(422, {"detail": [{"type": "extra_forbidden", "loc": ["body", "store"]}]}),
        error(400, "Invalid parameters."),
    ],
)
async def test_a_provider_is_told_to_store_nothing_unless_it_refuses_the_field(
    server, model, refusal
):
    server.script(lambda asked: refusal if "store" in asked.body else "fine")
    for _ in range(2):
        assert (await model.complete(HELLO)).message.content == "fine"
    assert [asked.body.get("store") for asked in server.requests] == [False, None, None]


async def test_another_refusal_does_not_cost_the_request_to_store_nothing(server, model):
    server.script([*[error(400, "Invalid parameters.")] * 2, "fine"])
    for _ in range(2):
        await model.complete(HELLO)
    assert server.requests[-1].body["store"] is False
