"""The real bot on a real llama.cpp server. Only Telegram is an imitation."""

import os
import shutil
import subprocess
from contextlib import suppress
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from tests.fakes.bot_api import BotAPI, SendLimits
from tests.fakes.process import Redraft
from tests.process.watching import eventually, free_port, sql

SERVER, WEIGHTS = shutil.which("llama-server"), os.environ.get("REDRAFT_TEST_GGUF")

pytestmark = [
    pytest.mark.real_model,
    pytest.mark.skipif(not (SERVER and WEIGHTS), reason="needs llama-server and REDRAFT_TEST_GGUF"),
]


def is_ready(port):
    with suppress(OSError):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/health")
        with connection.getresponse() as answer:
            return answer.status == 200


@pytest.fixture
def llama():
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --ctx-size 8192 --parallel 1 --threads 1 --seed 1"
    with subprocess.Popen(
        [SERVER, "--model", WEIGHTS, "--alias", "small", *options.split()]
    ) as server:
        try:
            eventually(lambda: is_ready(port))
            url = f"http://127.0.0.1:{port}/v1"
            yield SimpleNamespace(env={"OPENAI_BASE_URL": url, "REDRAFT_WRITER_MODEL": "small"})
        finally:
            server.kill()


def test_a_turn_is_streamed_from_a_real_server_and_becomes_one_reply(llama, tmp_path):
    settings = {"REDRAFT_MAX_ROUNDS": 1, "REDRAFT_MAX_TOKENS": 400}
    with BotAPI(limits=SendLimits()) as api, Redraft(api, llama, tmp_path, **settings):
        chat = api.private()
        status = chat.ask("Why is the sea salty? Explain it in a paragraph.")
        api.wait_until(lambda: "Stop" not in status.buttons, timeout=240)
    ((state, reply),) = sql(tmp_path / "redraft.db", "SELECT state, reply FROM turns")
    previews = [text for _, text in status.history if "not yet checked" in text]
    print(*(text for _, text in status.history), sep="\n-----\n")
    opening = next(word for word in reply.split() if word.isalpha())
    assert state == "done"
    assert len(set(previews)) > 1
    assert opening in previews[-1] and opening in status.text
    assert not any(shown.is_preview for shown in chat.messages)
    assert api.refusals == []
