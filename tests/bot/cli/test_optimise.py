"""Scripted models show the mechanics of a search, not how good its prompts are."""

import json
import os
import re
import signal
from pathlib import Path

import pytest

from tests.fakes.forked import Forked
from tests.fakes.scripted import Gate, verdict

TASK = "Is {text} even? Say yes or no.\n"
TRUTHS = {f"n{number}.": "no" if number % 2 else "yes" for number in range(30)}
SEARCH = ("eval", "optimise", "set.jsonl", "--out", "out", "--task", "task.md", "--rounds", "0")
QUICK = (*SEARCH, "--no-evaluator", "--json")


def write_rows(rows):
    Path("set.jsonl").write_text("\n".join(map(json.dumps, rows)))


@pytest.fixture(autouse=True)
def numbers():
    write_rows({"id": text, "text": text, "label": label} for text, label in TRUTHS.items())
    Path("task.md").write_text(TASK)


def is_proposal(asked):
    return asked.text.startswith("You improve a prompt")


def proposing(rewrite, otherwise):
    def entry(asked):
        if not is_proposal(asked):
            return otherwise
        prompt = re.search(r"<(prompt\S*)>\n(.*?)\n</\1>", asked.text, re.DOTALL)[2]
        return f"Here it is.\n````\n{rewrite(prompt)}\n````"

    return entry


def classifier(knows=lambda text: True):
    """Wrong on every row, unless the prompt has the rule and the rule covers the row."""

    def entry(asked):
        text = re.search(r"n\d+\.", asked.text)[0]
        right = "RULE" in asked.text and knows(text)
        return {"label": "yes" if (TRUTHS[text] == "yes") == right else "no", "reason": "So."}

    return entry


def with_rule(prompt):
    return f"{prompt}\nRULE"


def test_a_gain_on_unseen_rows_is_written_beside_the_old_prompt(redraft, model):
    model.script(writer=proposing(with_rule, classifier()), verdict=verdict("D", gap="Halve it."))
    done = redraft(*SEARCH)
    assert (done.returncode, "+RULE" in done.stdout) == (0, True), done.stderr
    assert "Accuracy: 0.0 → 100.0" in done.stdout
    found = json.loads(Path("out/optimisation.json").read_text())
    assert Path(found["files"]["prompt"]).read_text() == f"{TASK}RULE\n"
    assert (Path("task.md").read_text(), found["calls"]) == (TASK, len(model.requests))
    [proposal] = filter(is_proposal, model.requests)
    assert "Halve it." in proposal.text
    assert set(re.findall(r"n\d+\.", proposal.text)) == set(found["split"]["learn"])
    assert sorted(row for part in found["split"].values() for row in part) == sorted(TRUTHS)

    Path(found["files"]["prompt"]).write_text("Edited.")
    assert redraft(*SEARCH).stdout == done.stdout
    assert Path(found["files"]["prompt"]).read_text() == "Edited."
    assert len(model.requests) == found["calls"]
    compared = json.loads(redraft("eval", "compare", *found["runs"], "--json").stdout)
    assert compared["measures"]["accuracy"]["difference"] == found["held_out"]["difference"]


def test_a_prompt_that_fits_only_the_rows_of_the_search_is_no_gain(redraft, model):
    model.script(writer=proposing(with_rule, classifier()))
    unseen = json.loads(redraft(*QUICK, "--out", "first").stdout)["split"]["held_out"]
    model.script(writer=proposing(with_rule, classifier(lambda text: text not in unseen[2:])))
    done = redraft(*SEARCH, "--no-evaluator")
    assert (done.returncode, "No gain" in done.stdout) == (1, True)
    assert "chosen on, which flatter it: 0.0 → 100.0" in done.stdout
    assert [each.name.split("-")[0] for each in Path("out").glob("*n-*")] == ["unproven"]


def test_a_prompt_gains_nothing_by_leaving_rows_unanswered(redraft, model):
    def evasive(asked):
        text = re.search(r"n\d+\.", asked.text)[0]
        return classifier() if "RULE" not in asked.text or text not in unseen[1:] else "Pass."

    unseen = []
    model.script(writer=proposing(with_rule, evasive))
    unseen = json.loads(redraft(*QUICK, "--out", "first").stdout)["split"]["held_out"]
    found = json.loads(redraft(*QUICK).stdout)
    assert (found["better"], found["held_out"]["after"]) == (False, round(100 / 12, 2))


def test_the_budget_covers_every_call_and_can_be_raised(redraft, model):
    model.script(writer=proposing(lambda p: p + "!" * len(model.requests), classifier()))
    refused = redraft(*QUICK, "--budget", "40")
    assert (refused.returncode, "--budget to 64" in refused.stderr, model.requests) == (2, True, [])
    spent = [json.loads(redraft(*QUICK, "--budget", each).stdout)["calls"] for each in ("64", "99")]
    assert spent[0] <= 64 < spent[1] == len(model.requests) <= 99


def test_the_folder_of_another_search_is_refused_and_left_as_it_is(redraft, model):
    model.script(writer=proposing(with_rule, classifier()))
    redraft(*QUICK)
    kept = {each: each.read_bytes() for each in Path("out").rglob("*.*")}
    Path("task.md").write_text("Is {text} odd?")
    done = redraft(*QUICK)
    assert (done.returncode, "differs in: task" in done.stderr) == (2, True)
    assert {each: each.read_bytes() for each in Path("out").rglob("*.*")} == kept


def test_a_proposal_that_loses_a_placeholder_is_never_run(redraft, model):
    model.script(writer=proposing(lambda prompt: "Is it even? RULE", classifier()))
    done = redraft(*QUICK)
    assert (done.returncode, json.loads(done.stdout)["files"]) == (1, {})
    assert not any("RULE" in each.text for each in model.requests)


def test_a_stopped_search_resumes_without_asking_twice(redraft, model):
    gate = Gate(proposing(with_rule, None))
    model.script(writer=lambda asked: gate if is_proposal(asked) else classifier())
    with Path(os.devnull).open("r+") as nothing:
        process = Forked(QUICK, cwd=Path.cwd(), env=os.environ | model.env, streams=[nothing] * 3)
    try:
        gate.wait_until_reached()
    finally:
        process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 130
    gate.release()
    found = json.loads(redraft(*QUICK).stdout)
    assert (found["better"], found["calls"]) == (True, len(model.requests))
    answered = [each.text for each in model.requests if not is_proposal(each)]
    assert len(answered) == len(set(answered))


def test_the_judge_is_tuned_on_a_teachers_marks_and_its_template_is_kept(redraft, model):
    Path("rubric.md").write_text("- Ideas (4 points)\n- Style (4 points)")
    write_rows({"response": f"Essay {n}.", "score": 8, "rubric": "rubric.md"} for n in range(20))
    rewrites = iter([lambda prompt: f"{prompt} {{{{ 7 * 7 }}}}", with_rule])
    model.script(
        writer=proposing(lambda prompt: next(rewrites)(prompt), None),
        verdict=lambda asked: verdict("A" if "RULE" in asked.text else "C"),
    )
    done = redraft("eval", "optimise", "set.jsonl", "--out", "out", "--prompt", "judge.md")
    assert "Closeness to the true score: 50.0 → 100.0" in done.stdout, done.stderr
    assert "The judge gave: 4\nThe true score is: 8 of 8" in model.asked("writer")[0].text
    assert not any("49" in each.messages[0].content for each in model.asked("verdict"))
    [better] = Path("out").glob("better-*")
    tuned = redraft("eval", "judge", "set.jsonl", "--json", REDRAFT_PROMPTS_DIR=str(better))
    assert json.loads(tuned.stdout)["summary"]["coefficients"]["mean_error"]["value"] == 0


def test_a_task_cannot_gain_by_asking_for_less(redraft, model):
    write_rows({"request": f"Topic {number}"} for number in range(20))
    Path("task.md").write_text("Explain this fully.")
    model.script(
        writer=proposing(lambda prompt: "Say nothing much.", "Nothing much."),
        verdict=lambda asked: verdict("D" if "fully" in asked.text else "A", gap="Go deeper."),
    )
    done = redraft(*SEARCH, "--budget", "120")
    assert (done.returncode, "No gain" in done.stdout) == (1, True), done.stderr
    assert any("Go deeper." in each.text for each in filter(is_proposal, model.requests))
    assert any(each.text.startswith("Say nothing much.") for each in model.asked("writer"))


def test_the_original_request_is_read_once_a_row_and_every_call_is_counted(redraft, model):
    write_rows({"request": f"Topic {number}."} for number in range(20))
    Path("task.md").write_text("Explain this fully.")
    model.script(
        writer=proposing(lambda prompt: f"{prompt} More.", "Little."), verdict=verdict("D")
    )
    for budget in ("120", "170"):
        found = json.loads(redraft(*SEARCH, "--json", "--budget", budget).stdout)
    read = [each.text for each in model.asked("brief")]
    assert found["proposals"] > 1
    assert len(read) == len(set(read)) <= 20
    assert not any("More." in each for each in read)
    assert found["calls"] == len(model.requests)


@pytest.mark.parametrize(
    ("more", "said"),
    [
        (("--limit", "19"), "it takes 20"),
        (("--prompt", "writer.md"), "These can: evaluation/answer"),
    ],
)
def test_a_search_that_could_show_nothing_is_refused_before_any_call(redraft, model, more, said):
    done = redraft(*QUICK, *more)
    assert (done.returncode, said in done.stderr, model.requests) == (2, True, [])


def test_the_budget_counts_the_brief_and_the_panel_too(redraft, model):
    write_rows({"request": f"Topic {number}"} for number in range(20))
    flags = ("--prompt", "writer.md", "--budget", "115", "--concurrency", "8")
    others = {"REDRAFT_BRIEF_MODEL": "reader", "REDRAFT_PANEL_MODELS": "second"}
    done = redraft("eval", "optimise", "set.jsonl", "--out", "out", *flags, **others)
    assert (done.returncode, "raise --budget" in done.stderr) == (2, True)
    assert {"reader", "second"} < {each.model for each in model.requests}
    assert int(Path("out/calls.txt").read_text()) == len(model.requests)
