import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.settings import load_settings
from tests.fakes.scripted import calls, verdict
from tests.release.released import HAIKU, LONG_HAIKU, RUBRIC, lines, lost_keys

DEFAULTS = {
    "PORT": "8080",
    "REDRAFT_AUDIT_PERCENT": "0",
    "REDRAFT_BACKUPS": "7",
    "REDRAFT_DAILY_TOKENS": "0",
    "REDRAFT_LISTEN_HOST": "0.0.0.0",
    "REDRAFT_LOG_LEVEL": "INFO",
    "REDRAFT_MAX_ACTIVE_CHATS": "1000",
    "REDRAFT_MAX_CONCURRENT_CALLS": "16",
    "REDRAFT_MAX_QUEUE": "50",
    "REDRAFT_MAX_ROUNDS": "3",
    "REDRAFT_RETENTION_DAYS": "0",
    "REDRAFT_TELEGRAM_API_URL": "https://api.telegram.org",
    "REDRAFT_USER_DAILY_TOKENS": "0",
}
OTHER_VALUES = {
    **dict.fromkeys(DEFAULTS, "2"),
    "DATABASE_URL": "sqlite:///other.db",
    "OPENAI_API_KEY": "sk-other",
    "OPENAI_BASE_URL": "http://127.0.0.1:9/v1",
    "REDRAFT_ALLOWED_USERS": "7, @ann",
    "REDRAFT_BACKUP_DIR": ".",
    "REDRAFT_HISTORY_TOKENS": "2",
    "REDRAFT_JUDGE_API_KEY": "sk-other",
    "REDRAFT_JUDGE_BASE_URL": "http://127.0.0.1:9/v1",
    "REDRAFT_JUDGE_MODEL": "other",
    "REDRAFT_LISTEN_HOST": "127.0.0.1",
    "REDRAFT_LOCAL_MODEL": "other",
    "REDRAFT_LOG_LEVEL": "debug",
    "REDRAFT_MAX_TOKENS": "2",
    "REDRAFT_MODEL_TIMEOUT": "2.5",
    "REDRAFT_PROMPTS_DIR": ".",
    "REDRAFT_TELEGRAM_API_URL": "http://127.0.0.1:9",
    "REDRAFT_TEMPERATURE": "0.5",
    "REDRAFT_WEBHOOK_SECRET": "other",
    "REDRAFT_WEBHOOK_URL": "http://127.0.0.1:9",
    "REDRAFT_WRITER_MODEL": "other",
    "TELEGRAM_BOT_TOKEN": "1:other",
}


@pytest.mark.parametrize("name", OTHER_VALUES)
def test_a_setting_is_still_read_and_keeps_its_default(name, monkeypatch):
    unset = load_settings().model_dump()
    monkeypatch.setenv(name, DEFAULTS.get(name, ""))
    assert load_settings().model_dump() == unset
    monkeypatch.setenv(name, OTHER_VALUES[name])
    assert load_settings().model_dump() != unset


@pytest.mark.parametrize("line", lines("shell_commands.txt"), ids=lambda line: line.split(" -")[0])
def test_a_command_still_has_its_flags(line, redraft):
    done = redraft(*line.split(" -")[0].split()[1:], "--help")
    flags = re.compile(r"--[\w-]+")
    assert (done.returncode, set(flags.findall(line)) - set(flags.findall(done.stdout))) == (
        0,
        set(),
    )


def test_the_command_still_runs_as_a_module():
    command = [sys.executable, "-m", "bot.cli", "--version"]
    assert subprocess.check_output(command, text=True).startswith("redraft ")


def test_ask_keeps_its_json_keys(redraft, model):
    model.script(
        writer=[calls("find_rhymes", word="rain"), LONG_HAIKU],
        repair={"1": ["Cold rain on the roof"]},
    )
    done = redraft("ask", "Write a haiku about rain", "--json")
    assert (done.returncode, lost_keys("ask", done.stdout)) == (0, set())


def test_grade_keeps_its_json_keys(redraft, model):
    model.script(verdict=verdict("D", gap="Say why."))
    Path("rubric.txt").write_text(RUBRIC + "\nAt most 3 words.")
    Path("essay.txt").write_text("Towns need libraries, for they lend warmth.")
    done = redraft("grade", "essay.txt", "--rubric", "rubric.txt", "--json")
    assert (done.returncode, lost_keys("grade", done.stdout)) == (1, set())


def test_rubric_keeps_its_json_keys(redraft):
    Path("rubric.txt").write_text(RUBRIC)
    done = redraft("rubric", "rubric.txt", "--json")
    assert (done.returncode, lost_keys("rubric", done.stdout)) == (0, set())


def test_check_keeps_its_json_keys(redraft):
    done = redraft("check", "--form", "haiku", "--json", stdin=LONG_HAIKU)
    assert (done.returncode, lost_keys("check", done.stdout)) == (1, set())
    done = redraft("check", "--batch", "-", stdin='{"id": 1, "text": "Rain", "form": "haiku"}\n7')
    rows = f"[{','.join(done.stdout.splitlines())}]"
    assert (done.returncode, lost_keys("batch", rows)) == (0, set())


def test_eval_keeps_its_json_keys(redraft, model):
    model.script(writer=HAIKU)
    Path("set.jsonl").write_text('{"request": "Write a haiku about rain"}')
    done = redraft("eval", "run", "set.jsonl", "--out", "run", "--json")
    assert (done.returncode, lost_keys("eval-run", done.stdout)) == (0, set())
    report = Path("run/evaluation_report.json").read_text("utf-8")
    assert lost_keys("eval-run", report) == set()
    done = redraft("eval", "compare", "run", "run", "--json")
    assert (done.returncode, lost_keys("eval-compare", done.stdout)) == (0, set())
