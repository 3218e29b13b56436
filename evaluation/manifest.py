"""A run's data, prompts, models and settings: enough to repeat it, or tell it from another."""

import hashlib
import json
import subprocess
from collections.abc import Iterable
from difflib import unified_diff
from pathlib import Path
from typing import Any, Literal, Self

import prompts
from loop import Prompts
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.types import Frozen, Notice

Kind = Literal["labelled", "generation", "verdicts", "pairs", "scores"]
Setting = bool | int | float | str | None

_LATER_RUBRIC_FIELDS = {
    *("guide", "weight", "of_score", "rulings", "mean", "rounding", "letters"),
    *("unchecked", "each", "part", "exact", "meets", "kept_faults", "own_poem"),
}
PACKAGED = Path(prompts.__file__).parent


class InputFile(Frozen):
    """A file or folder that a run read."""

    name: str
    hash: str
    commit: str | None = None
    modified: bool = False
    """Whether it differs from that commit."""


class Prompt(Frozen):
    text: str
    hash: str
    own: bool = False
    """Whether it is the operator's, and not the packaged one."""

    @classmethod
    def of(cls, text: str, *, own: bool) -> Self:
        return cls(text=text, hash=digest(text), own=own)


class Manifest(Frozen):
    kind: Kind
    rows: int
    """The number of rows, times the number of repeats."""
    rows_hash: str
    """A hash of the rows' contents, whatever their order and however the file was saved."""
    sources: dict[str, InputFile]
    """`data`, `prompts`, and `task` and `rubric` where there are any."""
    models: dict[str, str]
    settings: dict[str, Setting]
    version: str
    started: str
    prompts: dict[str, Prompt] = {}
    """`task`, `rubric`, and each file as `prompts/NAME`. The first release kept none."""
    notes: tuple[Notice, ...] = ()
    """What was assumed about the data, and what of it was not used."""

    @property
    def repeats(self) -> int:
        return int(self.settings.get("repeats") or 1)

    def differences(self, other: "Manifest") -> dict[str, tuple[Setting, Setting]]:
        """Each condition that differs and could change a result, with its value in both runs."""
        here, there = self._conditions(), other._conditions()
        if self.prompts and other.prompts:
            for found, run in ((here, self), (there, other)):
                found |= {
                    name: prompt.hash[:12]
                    for name, prompt in run.prompts.items()
                    if name.startswith("prompts/")
                }
        elif self._has_task_of(other) or other._has_task_of(self):
            here["task"] = there["task"]
        return {
            name: (here.get(name), there.get(name))
            for name in here | there
            if here.get(name) != there.get(name)
        }

    def _has_task_of(self, other: "Manifest") -> bool:
        """The first release hashed a task with the line ends that follow it."""
        ours, theirs = self.sources.get("task"), other.prompts.get("task")
        return bool(
            ours and theirs and any(ours.hash == digest(theirs.text + "\n" * n) for n in range(4))
        )

    def _conditions(self) -> dict[str, Setting]:
        hashes = {name: source.hash[:12] for name, source in self.sources.items()}
        hashes["data"] += self.rows_hash[:12]
        return {"kind": self.kind, **hashes, **self.models, **self.settings}


def digest(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def rubric_json(rubric: Rubric | Unsure) -> str:
    """The text that a rubric's hash is taken of.

    Newer fields are left out while empty, so that a stored report's rubric does not seem changed.
    """
    later = _LATER_RUBRIC_FIELDS | ({"warnings"} if isinstance(rubric, Unsure) else set())

    def kept(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: each for name, each in fields.items() if each or name not in later}

    fields = json.loads(rubric.model_dump_json(), object_hook=kept)
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def rows_digest(rows: Iterable[Iterable[object]]) -> str:
    return digest("\n".join(sorted(json.dumps(list(row)) for row in rows)))


def input_file(path: Path, content_hash: str) -> InputFile:
    """Record a file or folder, with the commit that is checked out if git tracks it."""
    if not (path.exists() and _git(path, "ls-files", "--", path.resolve())):
        return InputFile(name=path.name, hash=content_hash)
    return InputFile(
        name=path.name,
        hash=content_hash,
        commit=_git(path, "rev-parse", "--verify", "HEAD") or None,
        modified=bool(_git(path, "status", "--porcelain", "--", path.resolve())),
    )


def _git(path: Path, *arguments: str | Path) -> str:
    folder = path if path.is_dir() else path.parent
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", folder, *arguments]
    try:
        done = subprocess.run(list(map(str, command)), capture_output=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()


def prompt_files(overrides: Path | None, in_force: Prompts) -> dict[str, Prompt]:
    """The prompts in force, packaged or overridden, by their names within the folder."""
    return {
        name: Prompt.of(path.read_text("utf-8-sig"), own=folder is overrides)
        for folder in filter(None, (PACKAGED, overrides))
        for path in sorted(folder.rglob("*"))
        if in_force.has(name := path.relative_to(folder).as_posix())
    }


def prompt_diff(name: str, before: str, after: str) -> str:
    """A unified diff."""
    old, new = ([f"{line}\n" for line in each.splitlines()] for each in (before, after))
    return "".join(unified_diff(old, new, name, name))
