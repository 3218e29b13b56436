from pathlib import Path

import pytest

from bot.catalogue import LANGUAGES, Words
from bot.settings import Settings, load_settings, variable
from loop.types import BadInputError

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_env_file_is_read_however_it_was_saved(encoding):
    text = 'REDRAFT_MAX_ROUNDS=5\r\nREDRAFT_ALLOWED_USERS="12, @Ann，bob"  # 朋友\r\nOTHER=1\r\n'
    Path(".env").write_bytes(text.encode(encoding))
    settings = load_settings()
    assert (settings.max_rounds, settings.allowed_users) == (5, ("12", "@ann", "@bob"))


@pytest.mark.parametrize("blank", ["", "  "])
def test_empty_values_count_as_unset(monkeypatch, blank):
    defaults = load_settings()
    for field in Settings.model_fields:
        monkeypatch.setenv(variable(field), blank)
    assert load_settings() == defaults
    assert (defaults.writer, defaults.judge) == (None, None)


@pytest.mark.parametrize(
    "field",
    [name for name in Settings.model_fields if not name.endswith(("_model", "database_url"))],
)
def test_a_bad_value_names_its_setting_and_is_not_repeated(monkeypatch, field):
    monkeypatch.setenv(variable(field), "“hunter 2”")
    with pytest.raises(BadInputError) as caught:
        load_settings()
    for language in LANGUAGES:
        sentence = Words(language).notice(caught.value.notice)
        assert variable(field) in sentence
        assert "hunter" not in sentence
        assert field not in sentence


@pytest.mark.parametrize(
    ("judge_url", "shares"),
    [
        (None, True),
        ("https://writer.test:443/other", True),
        ("https://judge.test/v1", False),
        ("http://writer.test/v1", False),
        ("https://writer.test:8443/v1", False),
    ],
)
def test_the_writers_key_goes_to_no_other_host(judge_url, shares):
    settings = Settings(
        openai_api_key="key", openai_base_url="https://writer.test/v1", judge_base_url=judge_url
    )
    assert (settings.judge.api_key is not None) is shares


def test_secrets_are_known_and_hidden():
    settings = Settings(openai_api_key="key-one", database_url="postgres://me:p%40ss@db.test/x")
    assert set(settings.secrets) == {"key-one", "p%40ss", "p@ss"}
    assert not any(secret in repr(settings) for secret in settings.secrets)


def test_every_setting_is_documented_and_the_example_sets_nothing():
    example = (ROOT / ".env.example").read_text("utf-8")
    manual = (ROOT / "docs/settings.md").read_text("utf-8")
    for name in map(variable, Settings.model_fields):
        assert f"{name}=" in example
        assert f"`{name}`" in manual
    defaults = load_settings()
    Path(".env").write_text(example, "utf-8")
    assert load_settings() == defaults
