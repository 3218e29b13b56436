import subprocess
import sys

import pytest
from openai.types.chat import ChatCompletionMessage

import loop
import prosody
import redraft
from redraft import BadInputError, Loop, Prompts
from tests.fakes.scripted import ScriptedModel, verdict
from tests.loop.samples import HAIKU

OWN_HAIKU_RUBRIC = """
name = "Our haiku"
total = 10
[[criteria]]
id = "frog"
name = "Has a frog"
points = 10
"""


def test_redraft_has_every_name_of_the_loop_and_prosody():
    from redraft.prosody import check

    assert set(redraft.__all__) == {*loop.__all__, "prosody"}
    assert all(getattr(redraft, name) is getattr(loop, name) for name in loop.__all__)
    assert redraft.prosody is prosody
    assert check is prosody.check


def test_a_users_modules_with_the_names_of_ours_break_nothing(tmp_path):
    for name in ("prompts", "storage", "bot", "evaluation", "documents", "tests", "scripts"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('theirs was imported')")
    (tmp_path / "app.py").write_text(f"""
import asyncio
from redraft import Loop
from loop.model import Completion
from loop.model import Message
from loop.model import Usage

class Poet:
    name = "poet"
    async def complete(self, request):
        return Completion(message=Message(role="assistant", content={HAIKU!r}), usage=Usage())

print(asyncio.run(Loop(Poet()).run("Write a haiku about rain.")).rubric.name)
""")
    done = subprocess.run([sys.executable, "app.py"], capture_output=True, text=True)
    assert done.stdout == "Haiku\n", done.stderr


async def test_history_is_taken_in_openais_own_shape():
    call = {"id": "c1", "type": "function", "function": {"name": "heat", "arguments": "{}"}}
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    history = [
        {"role": "developer", "content": [{"type": "text", "text": "Be terse."}]},
        {"role": "user", "name": "ann", "content": [{"type": "text", "text": "Warm?"}, picture]},
        ChatCompletionMessage(role="assistant", content=None, tool_calls=[call]),
        {"role": "tool", "tool_call_id": "c1", "content": [{"type": "text", "text": "21 °C"}]},
        {"role": "assistant", "content": None, "refusal": "I won't say.", "tool_calls": None},
    ]
    model = ScriptedModel(writer="Yes.", verdict=verdict())
    await Loop(model).run("And tomorrow?", history=history)

    system, asked, called, result, refusal, _ = model.asked("writer")[0].messages
    assert system.content.endswith("Be terse.")
    assert asked.content == "Warm?\n[image_url]"
    assert [(each.id, each.name) for each in called.tool_calls] == [("c1", "heat")]
    assert (result.tool_call_id, result.content, refusal.content) == ("c1", "21 °C", "I won't say.")


@pytest.mark.parametrize(
    "bad", ["hello", {"content": "x"}, {"role": "cat"}, {"role": "user", "content": 5}]
)
async def test_a_message_that_cannot_be_read_is_named_by_its_number(bad):
    with pytest.raises(BadInputError, match=r"bad_history\(number=2\)"):
        await Loop(ScriptedModel()).run("Hi", history=[{"role": "user", "content": "x"}, bad])


async def test_a_prompts_folder_replaces_a_built_in_rubric(tmp_path):
    (tmp_path / "rubrics").mkdir()
    (tmp_path / "rubrics/haiku.toml").write_text(OWN_HAIKU_RUBRIC)
    model = ScriptedModel(writer=HAIKU, verdict=verdict())

    outcome = await Loop(model, prompts=Prompts(tmp_path)).run("Write a haiku about rain.")

    assert (outcome.rubric.name, outcome.score) == ("Our haiku", 10)
    assert redraft.built_in("haiku").name == "Haiku"


@pytest.mark.parametrize(
    "text", ["total = 10", "criteria = 3", "[[criteria]]\nname = 1\npoints = 'x'"]
)
def test_a_rubric_there_that_cannot_be_used_is_refused_at_the_start(tmp_path, text):
    (tmp_path / "rubrics").mkdir()
    (tmp_path / "rubrics/haiku.toml").write_text(text)
    with pytest.raises(BadInputError, match=r"rubrics/haiku\.toml"):
        Prompts(tmp_path)
