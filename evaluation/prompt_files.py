"""The prompt files in force, and what a rewritten prompt has to keep."""

from difflib import unified_diff
from pathlib import Path

import jinja2

import prompts
from evaluation.manifest import Prompt
from loop import Prompts

PACKAGED = Path(prompts.__file__).parent


def prompt_files(overrides: Path | None, in_force: Prompts) -> dict[str, Prompt]:
    """By their names within the folder."""
    return {
        name: Prompt.of(path.read_text("utf-8-sig"), own=folder is overrides)
        for folder in filter(None, (PACKAGED, overrides))
        for path in sorted(folder.rglob("*"))
        if in_force.has(name := path.relative_to(folder).as_posix())
    }


def template_tags(template: str) -> list[str] | None:
    """All of a template that is not plain text, in order. None if it cannot be read.

    A template is code, so a model may rewrite only what lies between its tags.
    """
    try:
        tokens = list(jinja2.Environment().lex(template))
    except jinja2.TemplateSyntaxError:
        return None
    return [text.strip() for _, kind, text in tokens if kind not in {"data", "whitespace"}]


def prompt_diff(name: str, before: str, after: str) -> str:
    """A unified diff."""
    old, new = ([f"{line}\n" for line in each.splitlines()] for each in (before, after))
    return "".join(unified_diff(old, new, name, name))
