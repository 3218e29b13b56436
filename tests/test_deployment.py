"""The files that keep the bot running name only commands, settings and files that exist."""

import json
import re
import tomllib
from configparser import ConfigParser
from pathlib import Path

import pytest
import yaml
from typer.main import get_command

from bot.cli.app import app
from bot.durable.lifetime import _LEAVE_WITHIN_SECONDS
from bot.settings import Settings, load_settings, variable

ROOT = Path(__file__).parents[1]


def text_of(name):
    return (ROOT / name).read_text("utf-8")


def instructions(name):
    return re.findall(rf"^{name} (.+)", text_of("Dockerfile"), re.M)


@pytest.fixture
def services():
    return yaml.safe_load(text_of("compose.yaml"))["services"]


@pytest.fixture
def unit():
    parsed = ConfigParser()
    parsed.read_string(text_of("redraft.service"))
    return parsed["Service"]


@pytest.fixture
def manual():
    return text_of("docs/deployment.md").split("\n## Docker or systemd\n")[1].split("\n## ")[0]


def test_they_start_commands_that_exist(services, unit):
    [entry], [default], [health] = map(instructions, ("ENTRYPOINT", "CMD", "HEALTHCHECK"))
    started = [
        json.loads(entry) + json.loads(default),
        json.loads(health.partition(" CMD ")[2]),
        *(json.loads(entry) + each["command"] for each in services.values() if "build" in each),
        unit["ExecStart"].split(),
    ]
    for program, command in started:
        assert Path(program).name in tomllib.loads(text_of("pyproject.toml"))["project"]["scripts"]
        assert command in get_command(app).commands


def test_they_and_their_page_name_settings_that_exist(services, manual):
    named = {*services["worker"]["environment"], *re.findall(r"\b[A-Z]+(?:_[A-Z]+)+\b", manual)}
    for_compose = {"COMPOSE_PROFILES", *re.findall(r"\$\{(\w+)", text_of("compose.yaml"))}
    assert named - for_compose <= set(map(variable, Settings.model_fields))
    assert set(re.findall(r"COMPOSE_PROFILES=(\w+)", manual)) == {
        profile for each in services.values() for profile in each.get("profiles", ())
    }


def test_the_image_is_given_what_the_wheel_needs_and_nothing_else():
    config = tomllib.loads(text_of("pyproject.toml"))
    needed = {"pyproject.toml", "LICENSE", config["project"]["readme"]}
    needed |= {*config["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]}
    needed |= {name for each in instructions("COPY") for name in each.split()[:-1]} - {"."}
    rules = re.findall(r"^[^#\n].*", text_of(".dockerignore"), re.M)
    assert rules[0] == "*"
    assert {rule[1:] for rule in rules if rule.startswith("!")} == needed
    assert all((ROOT / name).exists() for name in needed)


def test_the_default_database_is_on_the_images_volume(services, monkeypatch):
    for pair in " ".join(instructions("ENV")).split():
        monkeypatch.setenv(*pair.split("="))
    [volume] = instructions("VOLUME")
    assert load_settings().database_url.get_secret_value().startswith(f"sqlite:///{volume}/")
    assert services["bot"]["volumes"] == [f"data:{volume}"]


def test_the_bot_is_not_root_and_gets_the_time_that_it_needs_to_stop(services, unit):
    assert not {instructions("USER")[-1], unit["User"]} & {"root", "0"}
    assert int(services["bot"]["stop_grace_period"].removesuffix("s")) > _LEAVE_WITHIN_SECONDS
    assert int(unit["TimeoutStopSec"]) > _LEAVE_WITHIN_SECONDS
