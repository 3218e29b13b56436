import asyncio
import subprocess

import pytest

from evaluation.comparison import compare
from evaluation.folder import Folder
from evaluation.manifest import digest, input_file, rubric_json
from evaluation.running import RateLimit
from loop import BadInputError, ModelError
from loop.rubric import built_in
from loop.rubric.parse import Unsure, read_rubric
from tests.evaluation.sets import by_text, labelled, manifest, run, statuses
from tests.fakes.scripted import Fail, Gate, ScriptedModel

YES = {"label": "yes", "reason": "So."}


def trial_of(model, texts="abc"):
    return labelled(model, dict.fromkeys(texts, "yes"), evaluator=False)


async def test_resuming_tries_again_what_a_service_failed_but_not_a_bad_answer(tmp_path):
    await run(trial_of(ScriptedModel([YES, Fail("timeout"), "No idea."])), tmp_path)
    with (tmp_path / "rows.jsonl").open("a") as file:
        file.write('{"id": "b", "inp')
    model = ScriptedModel(YES)
    report = await run(trial_of(model), tmp_path)
    assert statuses(report) == {"a": "OK", "b": "OK", "c": "EVAL_FAILED"}
    assert len(model.requests) == 1


async def test_no_more_rows_run_at_once_than_allowed(tmp_path):
    gate = Gate(YES)
    running = asyncio.create_task(run(trial_of(ScriptedModel(gate)), tmp_path, concurrency=2))
    await gate.reached(2)
    assert gate.arrivals == 2
    gate.release()
    assert (await running).summary.correct == 3


@pytest.mark.parametrize(("kind", "calls"), [("key", 1), ("unreachable", 8)])
async def test_a_run_stops_once_the_service_is_plainly_down(tmp_path, kind, calls):
    model = ScriptedModel(Fail(kind))
    with pytest.raises(ModelError):
        await run(trial_of(model, "abcdefghijkl"), tmp_path)
    assert len(model.requests) == calls


async def test_a_run_that_got_no_result_makes_way_for_another(tmp_path):
    trial = trial_of(ScriptedModel(Fail("no_such_model")))
    with pytest.raises(ModelError):
        await run(trial, tmp_path)
    folder = Folder(tmp_path, manifest(trial, rounds=1))
    assert (folder.manifest.settings["rounds"], folder.results(trial.result_type)) == (1, {})


async def test_a_folder_of_another_run_is_refused(tmp_path):
    trial = trial_of(ScriptedModel(YES))
    await run(trial, tmp_path)
    with pytest.raises(BadInputError, match="changed='rounds'"):
        Folder(tmp_path, manifest(trial, rounds=1))
    with pytest.raises(BadInputError, match="changed='data'"):
        Folder(tmp_path, manifest(trial_of(ScriptedModel(), "abd")))


@pytest.mark.parametrize(
    ("text", "released"),
    [
        ("- Ideas (4 points)\n- 文采 (4 points)", "7cad002392d3"),
        ("- Ideas (4 points)\n- Under 50 words (4 points)", "286f0945998d"),
        ("Be nice and give more marks when it is good, half of them for style", "a6528b4d969c"),
    ],
)
def test_a_rubric_has_the_hash_that_the_first_release_gave_it(text, released):
    assert digest(rubric_json(read_rubric(text)))[:12] == released


async def test_a_rubric_in_prose_is_read_once_for_a_run_and_its_resumptions(tmp_path):
    class Prosecutor:
        calls = 0
        rubric = built_in("email")

        async def prosecute(self, text):
            self.calls += 1
            return self

    loop, same = Prosecutor(), manifest(trial_of(ScriptedModel()))
    read = [await Folder(tmp_path, same).read_rubric(Unsure(text="Be kind."), loop) for _ in "ab"]
    assert (read, loop.calls) == ([loop.rubric] * 2, 1)


def test_calls_are_spaced_evenly_and_idle_time_is_not_saved_up():
    limit = RateLimit(per_minute=30)
    assert [limit.take_turn(now) for now in (10, 10, 11, 100, 100)] == [0, 2, 3, 0, 2]


def test_a_tracked_file_is_recorded_with_its_commit(tmp_path):
    def git(*arguments):
        who = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        return subprocess.run(["git", *who, *arguments], check=True, capture_output=True, text=True)

    task = tmp_path / "task.md"
    task.write_text("One.")
    git("init")
    assert input_file(task, "").commit is None
    git("add", "task.md")
    git("commit", "--no-gpg-sign", "-m", "Add a task")
    assert input_file(task, "").commit == git("rev-parse", "HEAD").stdout.strip()
    assert not input_file(task, "").modified
    task.write_text("Two.")
    assert input_file(task, "").modified


async def test_a_comparison_pairs_rows_and_shows_what_fewer_fp_cost(tmp_path):
    truths = {"a": "no", "b": "no", "c": "yes", "d": "yes"}

    async def report(name, answers, truths=truths):
        model = ScriptedModel(by_text(dict(zip("abcd", answers, strict=True))))
        return await run(labelled(model, truths, evaluator=False), tmp_path / name)

    before = await report("before", ["yes", "yes", "yes", "yes"])
    after = await report("after", ["no", "no", "no", Fail()], dict(reversed(truths.items())))
    compared = compare(before, after)
    accuracy = compared.measures["accuracy"]
    assert [[row.id for row in rows] for rows in (accuracy.fixed, accuracy.broke)] == [
        ["a", "b"],
        ["c"],
    ]
    assert (accuracy.before.of, compared.left_out, accuracy.p_value) == (3, 1, 1)
    assert compared.without_result == (0, 1)
    assert compared.errors == {"FP": (2, 0), "FN": (0, 1)}
    with pytest.raises(BadInputError, match="eval_other_data"):
        compare(before, await report("other", ["no"] * 4, truths | {"d": "no"}))
