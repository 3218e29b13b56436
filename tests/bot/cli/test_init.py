import stat
from pathlib import Path

import pytest
from dotenv import dotenv_values

from tests.fakes.bot_api import TOKEN, BotAPI

ENV = Path(".env")


@pytest.fixture
def init(redraft, model):
    """Runs `redraft init` with nothing set but where Telegram is."""
    with BotAPI() as api:
        unset = dict.fromkeys(model.env, "") | {"REDRAFT_TELEGRAM_API_URL": api.url}
        yield lambda *flags, stdin="": redraft("init", *flags, stdin=stdin, **unset)


@pytest.fixture
def flags(model):
    where = (
        "--base-url",
        model.env["OPENAI_BASE_URL"],
        "--model",
        model.env["REDRAFT_WRITER_MODEL"],
    )
    return ("--token", TOKEN, "--api-key", "the-right-key", *where)


def test_it_asks_tries_and_writes_settings_that_only_their_owner_can_read(init, model, redraft):
    url = model.env["OPENAI_BASE_URL"]
    done = init(stdin=f"{TOKEN}\nother\n{url}\nthe-right-key\n1\n")
    assert done.returncode == 0, done.stderr
    assert f"1. {model.env['REDRAFT_WRITER_MODEL']}" in done.stderr
    assert dotenv_values(ENV) == model.env | {"TELEGRAM_BOT_TOKEN": TOKEN}
    assert (stat.S_IMODE(ENV.stat().st_mode), len(model.requests)) == (0o600, 1)
    assert "the-right-key" not in done.stdout + done.stderr


@pytest.mark.parametrize("wrong", [("--token", "99:wrong"), ("--token", "?"), ("--api-key", "no")])
def test_nothing_is_written_unless_all_of_it_works(init, flags, wrong):
    assert init(*flags, *wrong).returncode in (2, 3)
    assert list(Path().glob(".env*")) == []


def test_an_existing_file_is_changed_only_on_request_and_keeps_its_other_settings(init, flags):
    ENV.write_text(before := "# mine\nREDRAFT_MAX_ROUNDS=5\nOPENAI_API_KEY=old\n")
    refused = init(*flags)
    assert (refused.returncode, "--force" in refused.stderr, ENV.read_text()) == (2, True, before)
    assert init(*flags, "--force").returncode == 0
    values = dotenv_values(ENV)
    assert (values["REDRAFT_MAX_ROUNDS"], values["OPENAI_API_KEY"]) == ("5", "the-right-key")
    assert stat.S_IMODE(ENV.stat().st_mode) == 0o600


def test_a_question_that_gets_no_answer_names_its_flag(init):
    done = init("--token", "")
    assert (done.returncode, "--provider" in done.stderr) == (2, True)
