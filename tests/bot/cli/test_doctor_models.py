import re

import pytest

from tests.fakes import providers
from tests.fakes.model_server import NO_VISION, completion, error
from tests.fakes.scripted import Fail, calls, verdict


def discerning(asked):
    return verdict("D" if "parking" in asked.text else "A")


def able(asked):
    if asked.tools and asked.messages[-1].role == "user":
        return calls("look_up", sample_word="autumn")
    return "It is 47." if asked.messages[0].images else "Autumn."


def test_doctor_tries_tools_schemas_streaming_and_pictures(redraft, model):
    model.script(writer=providers.openai(able), probe={"sample_word": "a"}, verdict=discerning)
    done = redraft("doctor")
    assert "These work: tools, JSON schemas, streaming, pictures." in done.stdout
    assert (done.returncode, "! Writer" in done.stdout) == (0, False)


def test_doctor_warns_of_each_thing_that_is_accepted_and_ignored(redraft, model):
    model.script(writer=completion("Autumn."), probe="Autumn.", verdict=discerning)
    done = redraft("doctor")
    assert (done.returncode, done.stdout.count("! Writer"), "These work" in done.stdout) == (
        0,
        4,
        False,
    )
    assert "REDRAFT_VISION_MODEL" in done.stdout


def test_doctor_tells_a_failed_try_from_a_lack(redraft, model):
    model.script(writer=able, probe=error(418, "Odd."), verdict=discerning)
    assert "Trying JSON schemas failed" in redraft("doctor").stdout


@pytest.mark.parametrize(
    ("seen", "heard", "mark", "code"), [(able, "", "✓", 0), (NO_VISION, Fail("key"), "✗", 3)]
)
def test_doctor_tries_the_vision_and_transcription_models(redraft, model, seen, heard, mark, code):
    model.script(
        writer=lambda asked: seen if asked.model == "eyes" else able,
        probe="{}",
        verdict=discerning,
        transcription=heard,
    )
    done = redraft("doctor", REDRAFT_VISION_MODEL="eyes", REDRAFT_TRANSCRIBE_MODEL="ears")
    assert re.findall(r"(.) (?:Vision|Transcription)", done.stdout) == [mark, mark]
    assert done.returncode == code
