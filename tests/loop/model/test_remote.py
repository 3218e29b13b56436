import asyncio

import pytest

from bot.catalogue import LANGUAGES, Words
from loop.model.base import Failure, FailureKind, Message, Request, Usage
from loop.model.remote import OpenAIModel
from loop.types import BadInputError
from tests.fakes.model_server import HangUp, Http, ModelServer, completion, error
from tests.fakes.scripted import Fail, Gate, Reply
from tests.loop.model.requests import HELLO


async def test_usage_is_the_providers_and_the_connection_is_kept(server, model):
    server.script(Reply("Hello", tokens=(11, 3)))
    await model.complete(HELLO)
    reply = await model.complete(HELLO)
    assert reply.usage == Usage(calls=1, prompt_tokens=11, completion_tokens=3)
    assert server.connections == 1


def test_one_model_serves_one_event_loop_after_another(server):
    model = OpenAIModel("scripted", base_url=server.url)
    assert [asyncio.run(model.complete(HELLO)).message.content for _ in range(2)] == ["fine"] * 2
    assert len(server.requests) == 2


async def test_half_a_character_breaks_nothing_in_either_direction(server, model):
    server.script(completion("a\ud83d"))
    half = Message.model_construct(role="user", content="b\ud83d")
    assert (await model.complete(Request(messages=(half,)))).message.content == "a?"


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (Http(400, [{"error": {"message": "API key not valid. Pass a valid one."}}]), "key"),
        (error(402, "Insufficient Balance"), "quota"),
        (error(400, "Your credit balance is too low"), "quota"),
        (Http(200, {"error": {"message": "No funds", "code": 402}}), "quota"),
        (error(429, "You exceeded your current quota. Please retry in 3s."), "rate_limit"),
        (error(429, "Rate limit reached, upgrade under settings/billing"), "rate_limit"),
        (error(400, "Model Not Exist"), "no_such_model"),
        (Http(404, {"error": "model 'x' not found, try pulling it first"}), "no_such_model"),
        (Http(404, "404 page not found"), "provider"),
        (error(400, "prompt is too long: 210000 tokens > 200000 maximum"), "context"),
        (error(500, "the request exceeds the available context size"), "context"),
        (Http(413, "<h1>Request Entity Too Large</h1>"), "context"),
        (error(400, "Content Exists Risk"), "filtered"),
        (error(403, "Your input was flagged by moderation"), "filtered"),
        *((Fail(kind), kind) for kind in ("key", "timeout", "unreachable", "provider")),
    ],
)
async def test_an_error_is_told_by_its_words(server, model, response, kind):
    server.script(response)
    failure = await model.complete(HELLO)
    assert (failure.kind, failure.host, failure.model) == (kind, server.host, "scripted")


async def test_passing_trouble_is_retried_after_growing_waits(server, model, waits):
    server.script([error(503, "busy"), HangUp(), Http(502, "<h1>Bad gateway</h1>"), "fine"])
    assert (await model.complete(HELLO)).message.content == "fine"
    assert 0 < waits[0] < waits[1] < waits[2]


async def test_retries_come_to_an_end(server, model):
    server.script(error(503, "busy"))
    assert (await model.complete(HELLO)).detail == "HTTP 503: busy"
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Retry-After": "7"}, [7]),
        ({"Retry-After-Ms": "250", "Retry-After": "1"}, [0.25]),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, [0]),
        ({"Retry-After": "3600"}, []),
    ],
)
async def test_retry_after_is_honoured_within_reason(server, model, waits, headers, expected):
    server.script([error(429, "Slow down", headers=headers), "fine"])
    await model.complete(HELLO)
    assert (waits, len(server.requests)) == (expected, len(expected) + 1)


async def test_a_silent_provider_times_out_and_is_tried_just_once_more(server, connect, waits):
    server.script(Gate("late"))
    assert (await connect(timeout=0.05).complete(HELLO)).kind == "timeout"
    assert len(waits) == 1


async def test_a_call_can_be_cancelled_and_the_model_used_again(server, model):
    gate = Gate("late")
    server.script([gate, "fine"])
    call = asyncio.create_task(model.complete(HELLO))
    await gate.reached()
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    assert (await model.complete(HELLO)).message.content == "fine"


async def test_calls_do_not_wait_for_each_other(server, model):
    gate = Gate("fine")
    server.script(gate)
    replies = asyncio.gather(*(model.complete(HELLO) for _ in range(150)))
    await gate.reached(150)
    gate.release()
    assert {reply.message.content for reply in await replies} == {"fine"}


@pytest.mark.parametrize(
    "echo",
    ["plain-secret-1234", "pla***1234", "sk-proj-1234abcdefgh", "x" * 170 + "plain-secret-1234"],
)
async def test_an_echoed_key_is_not_passed_on(server, connect, echo):
    server.script(error(401, f"Wrong key: {echo}"))
    failure = await connect(api_key="plain-secret-1234").complete(HELLO)
    assert "Wrong key" in failure.detail
    assert "1234" not in failure.detail
    assert "pla" not in failure.detail


async def test_a_password_in_the_address_is_no_part_of_the_host(server, connect):
    server.script(error(401, "bad password hunter22"))
    failure = await connect(base_url=f"http://me:hunter22@{server.host}/v1").complete(HELLO)
    assert failure.host == server.host
    assert "hunter22" not in failure.model_dump_json()


@pytest.fixture
def environment(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"private-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private-header")


async def test_a_name_alone_uses_the_environment(server, connect, environment):
    await connect(base_url=None).complete(HELLO)
    headers = server.requests[0].headers
    assert headers["authorization"] == "Bearer private-API_KEY"
    assert headers["openai-organization"] == "private-ORG_ID"


@pytest.mark.parametrize(("key", "sent"), [(None, None), (" own\n", "Bearer own")])
async def test_another_host_gets_nothing_from_the_environment(connect, environment, key, sent):
    with ModelServer("fine") as other:
        await connect(base_url=other.url, api_key=key).complete(HELLO)
    headers = other.requests[0].headers
    assert "private" not in str(headers)
    assert headers.get("authorization") == sent


async def test_a_key_for_openai_is_not_sent_to_a_local_server(server, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "private")
    await connect().complete(HELLO)
    assert "authorization" not in server.requests[0].headers


@pytest.mark.parametrize("tail", ["/", "/chat/completions", "?api-version=1", " \n"])
async def test_an_address_works_as_people_paste_it(server, connect, tail):
    assert (await connect(base_url=server.url + tail).complete(HELLO)).message.content == "fine"


@pytest.mark.parametrize(
    "url", ["localhost:11434", "http://", "http://127.0.0.1:port", "http://[x"]
)
def test_a_bad_address_is_refused_at_once(url):
    with pytest.raises(BadInputError) as refusal:
        OpenAIModel("scripted", base_url=url)
    assert "OPENAI_BASE_URL" in Words().notice(refusal.value.notice)


def test_a_key_that_cannot_be_sent_is_refused_without_being_shown(server):
    with pytest.raises(BadInputError) as refusal:
        OpenAIModel("scripted", base_url=server.url, api_key="“secret”")
    assert server.host in Words().notice(refusal.value.notice)
    assert "secret" not in str(refusal.value)


async def test_models_are_listed_or_the_failure_is_returned(server, model):
    server.models = ("b", "a")
    assert await model.list_models() == ("a", "b")
    server.models = Http(200, "<title>Welcome</title>")
    assert (await model.list_models()).kind == "provider"
    server.api_key = "another"
    assert (await model.list_models()).kind == "key"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_failure_has_words_and_set_up_errors_name_the_host(language):
    said = {
        kind: Words(language).failure(Failure(kind=kind, host="h.test")) for kind in FailureKind
    }
    assert len(set(said.values())) == len(FailureKind)
    for kind in ("key", "unreachable", "no_such_model", "provider"):
        assert "h.test" in said[kind]
        assert "OPENAI_BASE_URL" in said[kind]
