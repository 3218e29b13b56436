import re
from pathlib import Path

import pytest

from bot.cli.app import app
from bot.features.registry import COMMANDS
from loop.model.weights import default_model
from tests.fakes.model_server import ModelServer
from tests.fakes.scripted import verdict
from tests.loop.model.hub import hub as hub
from tests.loop.samples import HAIKU

ROOT = Path(__file__).parents[1]
READMES = [ROOT / name for name in ("README.md", "README.zh.md", "examples/README.md")]
PAGES = [*READMES, ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.stem}-{number}": example
    for page in PAGES
    for number, example in enumerate(
        re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S), 1
    )
}
EMBEDDED = [name for name, example in EXAMPLES.items() if "EmbeddedModel" in example]
PRINTED = {
    "python-1": "satisfied 100.00 Cold rain",
    "python-2": "1 satisfied ()",
    "python-3": "Cold rain",
    "python-4": "50.00 of 50",
    "python-5": "[(1, 'syllables')]",
}


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name not in EMBEDDED])
def test_the_python_examples_run(name, monkeypatch, capsys):
    with ModelServer(writer=HAIKU, verdict=verdict(), summary={"summary": "Vegetarian."}) as server:
        for setting, value in server.env.items():
            monkeypatch.setenv(setting, value)
        exec(EXAMPLES[name], {})
    assert capsys.readouterr().out.startswith(PRINTED.get(name, ""))


@pytest.mark.parametrize("name", EMBEDDED)
def test_the_embedded_examples_run_up_to_the_weights(name, hub, monkeypatch, tmp_path):
    mistralrs, loaded = pytest.importorskip("mistralrs"), []
    monkeypatch.setattr(mistralrs, "Runner", lambda which, **_: loaded.append(which))
    hub.cache(default_model())
    # With no cache to save them in, no child process is started to quantise the weights.
    (tmp_path / "no-cache").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "no-cache"))
    exec(EXAMPLES[name], {})
    assert len(loaded) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_every_command_has_a_row_in_the_manual():
    rows = re.findall(r"^\| (.*?) \|", prose_of(ROOT / "docs/commands.md"), re.M)
    listed = {name for row in rows for name in re.findall(r"`(/\w+|redraft(?: [a-z]+)+)", row)}
    commands = {f"/{command.name}" for command in COMMANDS.values() if command.run}
    groups = {f"redraft {group.name}": group.typer_instance for group in app.registered_groups}
    for prefix, group in {"redraft": app, **groups}.items():
        names = (each.name or each.callback.__name__ for each in group.registered_commands)
        commands |= {f"{prefix} {name}" for name in names}
    assert listed == commands


def test_the_guide_for_contributors_names_files_that_exist():
    paths = re.findall(r"`([\w.]+/[\w./-]*)`", prose_of(ROOT / "CONTRIBUTING.md"))
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_table_of_verse_data_has_its_source_in_the_notice():
    folder = ROOT / "prosody/data"
    named = re.findall(r"[\w*]+(?:\.\w+)+", (folder / "NOTICE").read_text("utf-8"))
    credited = {file for name in ("NOTICE", "__*", *named) for file in folder.glob(name)}
    assert credited == set(folder.iterdir())
