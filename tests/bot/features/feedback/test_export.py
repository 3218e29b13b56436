import json
from datetime import UTC, datetime

import pytest

from tests.bot.cli.conftest import model, redraft
from tests.bot.features.feedback.story import falling_short, passing
from tests.bot.harness import REQUEST, REVISE, with_length
from tests.fakes.scripted import brief

__all__ = ["model", "redraft"]


@pytest.fixture
def export(redraft, database_url, tmp_path):
    def run(*options, out=tmp_path / "misses.jsonl", url=database_url):
        done = redraft("eval", "export", "--out", str(out), *options, DATABASE_URL=url)
        lines = out.read_bytes().splitlines() if out.exists() else []
        return done, [json.loads(line) for line in lines]

    return run


async def test_the_misses_become_a_data_set_that_runs(bot, export, redraft, model, tmp_path):
    bot.time = datetime.now(UTC)
    await bot.press(await passing(bot), "👍")
    await bot.press(await passing(bot, "Make it shorter", read_as=REVISE), "👎")
    long = with_length("at least 50 words", min=50)
    await falling_short(bot, "Say hello in at least 50 words.", read_as=long)
    await bot.ask("/retry", read_as=long)
    await falling_short(bot, "写一首《浣溪沙》，写秋夜。", read_as=brief("write", "浣溪沙"))

    done, (shorter, hello, ci) = export()
    assert (done.returncode, done.stdout) == (0, "")
    assert [row["id"] for row in (shorter, hello, ci)] == ["turn-2", "turn-4", "turn-5"]
    assert [each["content"] for each in shorter["history"]] == [REQUEST, "Boats doze."]
    assert [each["name"] for each in shorter["rubric"]["dimensions"]] == ["Imagery", "Rhythm"]
    sent = {"reply": "Boats doze.", "status": "satisfied", "score": 100, "dislikes": 1}
    assert shorter["sent"] == sent
    assert hello["checks"] == [{"kind": "count", "unit": "words", "min": 50}]

    ran = redraft("eval", "run", str(tmp_path / "misses.jsonl"), "--out", str(tmp_path / "run"))
    assert ran.returncode == 0, ran.stderr
    assert any("Imagery" in each.text and "shorter" in each.text for each in model.asked("verdict"))

    done, rows = export("--only", "disliked")
    assert (done.returncode, len(rows), "--force" in done.stderr) == (2, 3, True)
    (tmp_path / "misses.jsonl").chmod(0o644)
    assert export("--only", "disliked", "--force")[1] == [shorter]
    assert (tmp_path / "misses.jsonl").stat().st_mode & 0o777 == 0o600


def test_nothing_is_written_where_there_is_no_miss_or_no_database(database, export, tmp_path):
    done, rows = export()
    assert (done.returncode, rows) == (1, [])
    done, _ = export(url=f"sqlite:///{tmp_path}/other.db")
    assert (done.returncode, "no database" in done.stderr) == (2, True)
    assert not (tmp_path / "other.db").exists()
