"""Each role's model, as the settings give it."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from bot.catalogue import Words
from bot.settings import Settings, load_settings
from bot.wiring import build_loop, build_transcriber, build_vision
from loop import Loop
from loop.types import BadInputError
from tests.fakes import providers
from tests.fakes.model_server import ModelServer
from tests.fakes.scripted import verdict
from tests.loop.model.requests import HELLO
from tests.loop.samples import HAIKU

EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text("utf-8")


@pytest.fixture
def server(monkeypatch):
    with ModelServer("fine") as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


async def test_each_role_has_its_own_effort_and_fields_or_else_those_of_all(
    server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(
        """REDRAFT_REASONING_EFFORT=Low
        REDRAFT_EXTRA_BODY='{"thinking": {"type": "disabled"}}'
        REDRAFT_JUDGE_REASONING_EFFORT=high
        REDRAFT_JUDGE_EXTRA_BODY={"seed": 7, "model": "other"}
        REDRAFT_VISION_MODEL=eyes
        REDRAFT_VISION_EXTRA_BODY={}"""
    )
    settings = load_settings()
    loop = await build_loop(settings)
    for model in (loop.writer, loop.judge, build_vision(settings)):
        await model.complete(HELLO)
        await model.aclose()
    assert [
        {k: v for k, v in each.body.items() if k not in {"messages", "store"}}
        for each in server.requests
    ] == [
        {"model": "scripted", "reasoning_effort": "low", "thinking": {"type": "disabled"}},
        {"model": "scripted", "reasoning_effort": "high", "seed": 7},
        {"model": "eyes", "reasoning_effort": "low"},
    ]


async def test_the_writers_key_goes_to_no_other_host_for_pictures_or_speech(server):
    with ModelServer("fine") as other:
        settings = Settings(vision_model="eyes", vision_base_url=other.url, transcribe_model="ears")
        vision, transcriber = build_vision(settings), build_transcriber(settings)
        await vision.complete(HELLO)
        await transcriber.transcribe(b"OggS", "a.oga")
        await vision.aclose()
        await transcriber.aclose()
    assert "authorization" not in other.requests[0].headers
    assert server.requests[0].headers["authorization"] == "Bearer sk-scripted"


@pytest.mark.parametrize(
    ("role", "build"), [("vision", build_vision), ("transcribe", build_transcriber)]
)
def test_a_model_with_no_provider_is_refused_and_an_unnamed_one_is_absent(role, build):
    assert build(Settings()) is None
    with pytest.raises(BadInputError) as refusal:
        build(Settings(**{f"{role}_model": "named"}))
    assert f"REDRAFT_{role.upper()}_BASE_URL" in Words().notice(refusal.value.notice)


def writing_or_judging(asked):
    stated = re.search("<reply_json_schema>(.*)</reply_json_schema>", asked.text)
    schema = json.loads(stated[1]) if stated else asked.schema
    return verdict()(replace(asked, schema=schema)) if schema else HAIKU


@pytest.mark.parametrize("block", ["OpenAI", "DeepSeek", "Ollama"])
async def test_the_model_in_each_block_of_the_example_writes_with_tools_and_is_judged(
    server, block
):
    name = re.search(rf"(?s)\n# {block}\b.*?REDRAFT_WRITER_MODEL=(\S+)", EXAMPLE)[1]
    server.script(getattr(providers, block.lower())(writing_or_judging))
    model = (await build_loop(Settings(writer_model=name))).writer
    outcome = await Loop(model).run("Write a haiku about rain.")
    await model.aclose()
    assert (outcome.status, outcome.reply, model.abilities.tools) == ("satisfied", HAIKU, True)


async def test_the_brief_and_the_panel_have_their_own_effort_and_fields(server):
    settings = Settings(
        reasoning_effort="high",
        brief_reasoning_effort="none",
        panel_models="second",
        panel_extra_body='{"seed": 7}',
    )
    loop = await build_loop(settings)
    for model in (loop.brief_model, *loop.panel):
        await model.complete(HELLO)
        await model.aclose()
    sent = [(a.model, a.body["reasoning_effort"], a.body.get("seed")) for a in server.requests]
    assert sent == [("scripted", "none", None), ("second", "high", 7)]
