import os
import subprocess
import sys

import pytest

from tests.fakes import forked
from tests.fakes.model_server import ModelServer
from tests.fakes.scripted import verdict


@pytest.fixture
def model():
    with ModelServer(writer="A reply.", verdict=verdict(), api_key="the-right-key") as server:
        yield server


@pytest.fixture
def redraft(model):
    """Runs the command. With flags for `python`, it runs in a new interpreter."""

    def run(*arguments, stdin="", python=(), **settings):
        env = os.environ | {"LC_ALL": "C.UTF-8"} | model.env | settings
        if python:
            command = [sys.executable, *python, "-m", "bot.cli", *arguments]
            done = subprocess.run(
                command, input=stdin, env=env, capture_output=True, encoding="utf-8", timeout=60
            )
        else:
            done = forked.run(arguments, stdin=stdin, env=env)
        assert "Traceback" not in done.stderr
        return done

    return run
