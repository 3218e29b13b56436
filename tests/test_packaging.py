import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import openai
import pytest

from tests.fakes.model_server import ModelServer
from tests.fakes.scripted import verdict
from tests.loop.samples import CI

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.packaging


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("redraft-*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_answers_outside_the_checkout(source, tmp_path):
    home = tmp_path / "environment"
    venv.create(home)
    python, redraft = home / "bin/python", home / "bin/redraft"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source(tmp_path))
    # Borrows the dependencies. The checkout stays out of reach, as its own .pth file is not read.
    [packages] = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(str(Path(openai.__file__).parents[1]))
    assert run(python, "-c", "import loop; print(loop.__file__)").startswith(str(home))

    with ModelServer(writer=CI, verdict=verdict()) as server:
        env = os.environ | server.env
        answer = json.loads(run(redraft, "ask", "填一首浣溪沙", "--json", env=env))
        chat = run(redraft, "chat", input="填一首浣溪沙\n/verdicts\n", env=env)
    assert (answer["status"], answer["reply"]) == ("satisfied", CI)
    assert "木落江空夜泊船" in chat
