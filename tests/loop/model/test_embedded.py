import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from bot.catalogue import LANGUAGES, Words
from loop.model.embedded import EmbeddedModel
from loop.model.weights import FALLBACK_MODEL, ROOMY_FALLBACK_MODEL, default_model, find_weights
from loop.types import BadInputError
from tests.loop.model.hub import FILES, fill
from tests.loop.model.hub import hub as hub
from tests.loop.model.requests import HELLO

needs_extra = pytest.mark.skipif(not find_spec("mistralrs"), reason="needs the local extra")


def refusal_of(action):
    with pytest.raises(BadInputError) as refusal:
        action()
    assert all(Words(language).notice(refusal.value.notice) for language in LANGUAGES)
    return refusal.value.notice


def test_a_download_takes_only_the_files_needed_and_shows_progress_on_stderr(hub, capfd):
    folder = find_weights("open/model").folder
    assert {file.name for file in folder.iterdir()} == set(FILES)
    shown = capfd.readouterr()
    assert shown.out == ""
    assert "100%" in shown.err


def test_a_downloaded_model_needs_no_network(hub):
    hub.cache(default_model())
    weights = find_weights(None)
    assert (weights.name, weights.notices, hub.requests) == (default_model(), (), [])


@pytest.mark.parametrize("half_downloaded", [False, True])
def test_a_default_that_cannot_be_downloaded_falls_back_and_says_so(hub, half_downloaded):
    hub.cache(FALLBACK_MODEL)
    if half_downloaded:
        hub.cache(default_model(), FILES[:3])
    weights = find_weights(None)
    [notice] = weights.notices
    assert weights.name == FALLBACK_MODEL
    for language in LANGUAGES:
        assert default_model() in Words(language).notice(notice)
        assert FALLBACK_MODEL in Words(language).notice(notice)


@pytest.mark.parametrize(("gigabytes", "name"), [(8, FALLBACK_MODEL), (16, ROOMY_FALLBACK_MODEL)])
def test_the_fallback_is_the_larger_one_where_memory_allows(hub, monkeypatch, gigabytes, name):
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": gigabytes, "SC_PAGE_SIZE": 2**30}.get)
    hub.cache(FALLBACK_MODEL)
    hub.cache(ROOMY_FALLBACK_MODEL)
    assert find_weights(None).name == name


def test_a_model_that_the_user_named_does_not_fall_back(hub):
    hub.cache(FALLBACK_MODEL)
    notice = refusal_of(lambda: find_weights("some/model"))
    assert notice.values == {"model": "some/model", "reason": "HTTP 403"}


@pytest.mark.parametrize(("gigabytes", "size"), [(8, "1.7B"), (16, "4B")])
def test_the_default_suits_the_machines_memory(monkeypatch, gigabytes, size):
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": gigabytes, "SC_PAGE_SIZE": 2**30}.get)
    assert default_model().startswith(f"Qwen/Qwen3-{size}")


def test_a_folder_that_is_missing_or_lacks_a_shard_is_named(tmp_path):
    folder = fill(tmp_path / "sharded", [*FILES[:3], "one.safetensors"])
    index = {"weight_map": {"a": "one.safetensors", "b": "two.safetensors"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    assert refusal_of(lambda: find_weights("./nowhere")).code == "model_bad_folder"
    assert refusal_of(lambda: find_weights("sharded")).code == "model_bad_folder"
    (folder / "two.safetensors").touch()
    assert find_weights("sharded").folder == folder


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mistralrs", None)
    assert "[local]" in Words().notice(refusal_of(EmbeddedModel))


@needs_extra
async def test_damaged_weights_give_a_notice_or_a_failure_and_no_output(
    tmp_path, monkeypatch, capfd
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    model = EmbeddedModel(fill(tmp_path / "damaged"))
    assert refusal_of(model.load).code == "model_not_loaded"
    assert (await model.complete(HELLO)).kind == "embedded"
    assert capfd.readouterr() == ("", "")


@needs_extra
def test_the_first_load_says_that_it_is_still_at_work(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("loop.model.quantised._TICK_SECONDS", 0.01)
    told, model = [], EmbeddedModel(fill(tmp_path / "damaged"))
    refusal_of(lambda: model.load(told.append))
    for language in LANGUAGES:
        first, second, *_ = map(Words(language).notice, told)
        assert model.name in first
        assert "0.01" in second


USE_THE_REAL_MODEL = """
import asyncio, json
from loop.model.base import Message
from loop.model.base import Request
from loop.model.embedded import EmbeddedModel
from tests.loop.model.hub import FILES, fill
from tests.loop.model.hub import hub as hub
from tests.loop.model.requests import JUDGE, WITH_TOOLS

def saying(*texts, **fields):
    roles = ["user", "assistant", "user"]
    return Request(messages=[Message(role=r, content=t) for r, t in zip(roles, texts)], **fields)

async def main():
    model = EmbeddedModel("HuggingFaceTB/SmolLM2-135M-Instruct", max_tokens=250)
    story = saying("Tell a very long story.")
    requests = [JUDGE, WITH_TOOLS, saying("月" * 6000, "ok", "Say hi.", history=range(2))]
    replies = await asyncio.gather(*map(model.complete, [*requests, saying("月" * 6000)]))
    print(json.dumps([reply.model_dump(mode="json") for reply in replies]))
    await asyncio.wait([asyncio.create_task(model.complete(story))], timeout=0.5)

asyncio.run(main())
"""


@pytest.mark.real_model
def test_the_real_model_keeps_to_a_schema_and_a_context_and_exits_mid_call(tmp_path, pytestconfig):
    from huggingface_hub.constants import HF_HUB_CACHE

    settings = {"XDG_CACHE_HOME": str(tmp_path), "HF_HUB_CACHE": HF_HUB_CACHE}
    run = subprocess.run(
        [sys.executable, "-c", USE_THE_REAL_MODEL],
        env=os.environ | settings,
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    judged, greeted, trimmed, too_long = json.loads(run.stdout)
    criteria = json.loads(judged["message"]["content"])["criteria"]
    assert list(criteria) == ["imagery", "maxLength"]
    assert criteria["imagery"]["rating"] in ("good", "fair", "poor")
    assert greeted["message"]["content"]
    assert 0 < trimmed["usage"]["prompt_tokens"] < 100
    assert too_long["kind"] == "context"
    assert list(tmp_path.glob("redraft/models/*/*.uqff"))
