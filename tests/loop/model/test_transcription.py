import pytest

from loop import OpenAITranscriber
from tests.fakes.model_server import Http, ModelServer
from tests.fakes.scripted import Fail

AUDIO = b"OggS\x00\xff\x01"


@pytest.fixture
async def transcriber(server):
    transcriber = OpenAITranscriber("ears", base_url=server.url)
    yield transcriber
    await transcriber.aclose()


@pytest.mark.parametrize(
    ("given", "sent"),
    [("voice/file_7.oga", "audio.ogg"), ("", "audio.ogg"), ("我的.M4A", "audio.m4a")],
)
async def test_a_voice_note_is_uploaded_under_a_name_that_providers_know(
    server, transcriber, given, sent
):
    server.script(transcription=" 写一首七绝\n")
    assert (await transcriber.transcribe(AUDIO, given)).text == "写一首七绝"
    [asked] = server.requests
    assert (asked.model, asked.body) == ("ears", {"filename": sent, "audio": AUDIO})
    assert "authorization" not in asked.headers


async def test_silence_is_no_failure_and_its_tokens_count(server, transcriber):
    server.script(Http(200, {"text": "", "usage": {"input_tokens": 40, "output_tokens": 2}}))
    heard = await transcriber.transcribe(AUDIO, "a.ogg")
    assert (heard.text, heard.usage.tokens) == ("", 42)


async def test_passing_trouble_is_retried_and_a_retired_model_gets_the_list(server, transcriber):
    server.script([Fail("rate_limit"), Fail("no_such_model")])
    failure = await transcriber.transcribe(AUDIO, "a.ogg")
    assert (failure.kind, failure.served) == ("no_such_model", ("scripted",))


async def test_a_web_page_is_no_transcript():
    with ModelServer(Http(404, "<title>Not here</title>"), models=("ears",)) as server:
        transcriber = OpenAITranscriber("ears", base_url=server.url)
        assert (await transcriber.transcribe(AUDIO, "a.ogg")).kind == "provider"
        await transcriber.aclose()


@pytest.mark.parametrize("usage", [{"type": "duration", "seconds": 30}, None])
async def test_sound_that_is_not_counted_in_tokens_is_estimated(server, transcriber, usage):
    server.script(Http(200, {"text": "Good day", "usage": usage}))
    heard = await transcriber.transcribe(AUDIO if usage else bytes(120_000), "a.ogg")
    assert (heard.usage.prompt_tokens, heard.usage.completion_tokens) == (300, 2)
