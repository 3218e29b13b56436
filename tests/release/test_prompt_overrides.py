"""`prompts/` is the release's own, as an operator would have copied it."""

import re
import tomllib
from pathlib import Path

from loop import Injection, Loop, Prompts, Status, read_rubric
from tests.fakes.scripted import ScriptedModel, calls, verdict
from tests.release.released import HAIKU, LONG_HAIKU, PROMPTS, RUBRIC, marked_prompts

NAMES = {path.relative_to(PROMPTS).as_posix() for path in PROMPTS.rglob("*.*")}
TEMPLATES = {name for name in NAMES if name.endswith(".md")}
OF_EVAL = {name for name in TEMPLATES if name.startswith("evaluation/")}


def used(model):
    return set(re.findall(r"\[old (\S+?)]", "".join(asked.text for asked in model.requests)))


def test_every_file_and_phrase_can_still_be_overridden():
    packaged = Prompts()
    assert [name for name in NAMES if not packaged.has(name)] == []
    for path in PROMPTS.glob("*.toml"):
        today = tomllib.loads(packaged.render(path.name))
        for table, phrases in tomllib.loads(path.read_text("utf-8")).items():
            assert phrases.keys() <= today[table].keys()


async def test_the_loop_renders_every_old_template(tmp_path):
    model = ScriptedModel(verdict=verdict(), repair={})
    loop = Loop(model, prompts=Prompts(marked_prompts(tmp_path / "old")))
    history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}]

    for tool in (
        calls("look_up_form", name="villanelle"),
        calls("find_rhymes", word="rain"),
        calls("check_lines", poem=LONG_HAIKU, form="haiku"),
    ):
        model.script(writer=[tool, LONG_HAIKU, HAIKU])
        preference = Injection(source="memory", content="Use British spelling")
        outcome = await loop.run("Write a haiku about rain", injections=[preference])
        assert (outcome.reply, outcome.status) == (HAIKU, Status.SATISFIED)

    model.script(writer="浣溪沙\n\n一向年光有限身，等闲离别易销魂。")
    for request in ("填一首浣溪沙", "写一首七绝"):
        assert (await loop.run(request)).status is Status.MAX_ROUNDS

    model.script(
        writer=["Towns need libraries.", "They lend.", "Warmth."],
        verdict=[verdict("C", gap="Say why."), verdict("D"), verdict()],
    )
    outcome = await loop.run(
        "Defend libraries in at most 9 words.",
        rubric=read_rubric(RUBRIC),
        assignment="On towns",
        history=history,
    )
    assert (len(outcome.rounds), outcome.status) == (3, Status.SATISFIED)

    model.script(rubric={"criteria": [{"name": "Vivid detail", "points": 1}]})
    heard = await loop.prosecute("I mostly care that it is vivid.")
    assert heard.rubric.criteria[0].name == "Vivid detail"

    # Only the bot asks for a user's own text to be revised: see test_database.py.
    assert used(model) == TEMPLATES - OF_EVAL - {"revise_own.md"}


def test_eval_renders_every_old_template(redraft, model, tmp_path):
    model.script(writer=["Perhaps.", {"label": "yes", "reason": "It says so."}])
    Path("set.csv").write_text("text,label\nOf course,yes\nNever,no\n")
    old = str(marked_prompts(tmp_path / "old"))
    done = redraft("eval", "run", "set.csv", "--out", "run", REDRAFT_PROMPTS_DIR=old)
    assert done.returncode == 0, done.stderr
    assert used(model) >= OF_EVAL
