from contextlib import closing

import pytest

from bot.settings import Settings, load_settings
from bot.wiring import build_conversation, build_loop, open_database
from loop import EmbeddedModel, Loop
from tests.bot.harness import NEVER_CALLED
from tests.fakes.model_server import ModelServer
from tests.fakes.scripted import verdict


async def test_a_judge_on_another_host_is_not_sent_the_writers_key(monkeypatch):
    with ModelServer("Hi.", api_key="writers-key") as writer, ModelServer(verdict()) as judge:
        for name, value in writer.env.items():
            monkeypatch.setenv(name, value)
        loop = await build_loop(Settings(judge_base_url=judge.url, judge_model="strict"))
        assert (await loop.run("Name a river")).status == "satisfied"
    assert (writer.purposes, {asked.model for asked in judge.requests}) == (["writer"], {"strict"})
    assert "writers-key" not in str(judge.requests[0].headers)


async def test_the_embedded_model_gets_one_slot(tmp_path):
    settings = Settings(database_url=f"sqlite:///{tmp_path}/redraft.db")
    with closing(open_database(settings)) as database:
        loop = Loop(EmbeddedModel("never-loaded"))
        slots = build_conversation(settings, database, loop, None, None).services.slots
    assert slots.limit == 1


async def test_the_brief_the_panel_and_the_effort_come_from_the_settings(monkeypatch):
    settings = {
        "BRIEF_MODEL": "cheap",
        "PANEL_MODELS": "second, third",
        "EFFORT": "Quick",
        "WRITER_MODEL": "big",
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"REDRAFT_{name}", value)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    loop = await build_loop(load_settings())
    assert (loop.brief.name, [each.name for each in loop.panel], loop.effort) == (
        "cheap",
        ["second", "third"],
        "quick",
    )
    monkeypatch.setenv("REDRAFT_BRIEF_MODEL", "off")
    assert (await build_loop(load_settings())).brief is False


@pytest.mark.parametrize("named", [{}, {"brief_model": "big"}])
async def test_by_default_one_client_writes_reads_and_judges_with_the_loops_own_options(named):
    loop = await build_loop(Settings(openai_base_url=NEVER_CALLED, writer_model="big", **named))
    assert loop.writer is loop.brief_model is loop.judge_model
    # The harness relies on this, since it cannot hand its scripted model to `build_loop`.
    assert loop == Loop(loop.writer, prompts=loop.prompts, panel=[], pages=loop.pages)
