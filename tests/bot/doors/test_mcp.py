"""The SDK's own client, talking to `redraft mcp` in a process of its own."""

import json
import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from bot.catalogue import Words
from bot.doors.mcp import build_server
from bot.settings import load_settings
from tests.fakes import forked
from tests.fakes.model_server import ModelServer
from tests.fakes.scripted import Fail, Gate, verdict
from tests.papers import RENT

HAIKU = "Cold rain on the roof\nthe kettle begins to sing\nno one at the door"
RUBRIC = "- Warmth (6 points)\n- Wit (4 points)"
OFF_TONE = "白日依山尽，黄河入海流。\n欲穷千里目，更上一层山。"


def printed(*arguments, stdin="", env=os.environ):
    return json.loads(forked.run((*arguments, "--json"), stdin=stdin, env=dict(env)).stdout)


async def test_with_no_model_the_verse_tools_work_and_the_others_say_what_to_set():
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "bot.cli", "mcp"], env=dict(os.environ), cwd=Path.cwd()
    )
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        checked = await client.call_tool("check_verse", {"text": OFF_TONE, "form": "五绝"})
        unnamed = await client.call_tool("check_verse", {"text": OFF_TONE, "form": ""})
        form = await client.call_tool("look_up_form", {"name": "haiku"})
        misspelt = await client.call_tool("look_up_form", {"name": "vilanele"})
        rhymes = await client.call_tool("find_rhymes", {"word": "rain"})
        graded = await client.call_tool("grade", {"text": HAIKU, "rubric": "haiku"})

    assert [each.name for each in tools if each.description] == [
        *("check_verse", "look_up_form", "find_rhymes", "grade", "write")
    ]
    assert "suggest" in tools[0].description.partition(".")[0]
    assert checked.structured_content == printed("check", "--form", "五绝", stdin=OFF_TONE)
    assert unnamed.structured_content["form"] == "五绝"
    assert any(fault["suggestions"] for fault in checked.structured_content["faults"])
    assert [line["length"] for line in form.structured_content["stanzas"][0]] == [5, 7, 5]
    assert (misspelt.is_error, "villanelle" in misspelt.content[0].text) == (True, True)
    assert "pain" in rhymes.structured_content["rhymes"][0]["words"]
    assert (graded.is_error, "OPENAI_API_KEY" in graded.content[0].text) == (True, True)


@pytest.fixture
def rubric_file():
    Path("rubric.md").write_text(RUBRIC)


async def test_grading_and_writing_give_the_json_of_the_commands(monkeypatch, rubric_file):
    steps = []

    async def progress(done, total, message):
        steps.append(message)

    with ModelServer(writer=HAIKU, verdict=verdict("A", c2="C")) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        async with Client(build_server(Words(), load_settings)) as client:
            graded = await client.call_tool("grade", {"text": HAIKU, "rubric": RUBRIC})
            asked = {"request": "A haiku on rain", "rubric": RUBRIC, "rounds": 1}
            written = await client.call_tool("write", asked, progress_callback=progress)
            by_grade = printed("grade", "-", "--rubric", "rubric.md", stdin=HAIKU)
            by_ask = printed("ask", "A haiku on rain", "--rubric", "rubric.md", "--rounds", "1")
            a_file = await client.call_tool("grade", {"text": HAIKU, "rubric": "rubric.md"})
            model.script(writer=Fail("key"))
            refused = await client.call_tool("write", asked)

    assert graded.structured_content == by_grade | {"file": "", "pupil": ""}
    assert (written.structured_content, by_ask["score"]) == (by_ask, 8)
    assert steps
    assert (a_file.is_error, "files are not read" in a_file.content[0].text) == (True, True)
    assert (refused.is_error, "key" in refused.content[0].text) == (True, True)


async def test_writing_gives_its_best_draft_before_the_client_gives_up(monkeypatch):
    with ModelServer(writer=["A first try.", Gate("Too late.")], verdict=verdict("C")) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        async with Client(build_server(Words(), load_settings)) as client:
            asked = {"request": "A note of thanks", "rubric": RUBRIC, "seconds": 0.01}
            written = (await client.call_tool("write", asked)).structured_content
    assert (written["reply"], written["status"]) == ("A first try.", "cancelled")


async def test_write_rests_on_the_sources_that_it_is_given(monkeypatch):
    with ModelServer(writer="£1,275.", verdict=verdict()) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        async with Client(build_server(Words(), load_settings)) as client:
            asked = {"request": "What is the rent?", "sources": [{"name": "lease", "text": RENT}]}
            written = await client.call_tool("write", asked)
            refused = await client.call_tool("write", asked | {"sources": asked["sources"] * 51})

    assert written.structured_content["brief"]["sources"] == [1]
    assert RENT in model.asked("writer")[0].text
    assert RENT in model.asked("verdict")[0].text
    assert (refused.is_error, "at most 50" in refused.content[0].text) == (True, True)
