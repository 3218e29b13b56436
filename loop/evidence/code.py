"""The code in a reply: whether it parses, and how it does on the judge's test cases."""

import ast
import json
import math
import re
import textwrap
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from loop.evidence.sandbox import Run
from loop.types import Fault

_NOT_CODE = {"", "text", "txt", "plaintext", "plain", "markdown", "md", "csv", "output", "diff"}
_ALIASES = {"py": "python", "python3": "python", "yml": "yaml"}
_EXCERPT = re.compile(r"\.\.\.|…|>>>|\{\{|\{%|^\s*//|\s//\s")
_OWN_ERRORS = ("IndexError", "KeyError", "ZeroDivisionError")
"""What the sandbox lacks shows as other errors than these."""
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Block:
    number: int
    language: str
    text: str

    @property
    def is_data(self) -> bool:
        return self.language in {"json", "yaml", "toml"}


def blocks_of(draft: str) -> list[Block]:
    """The fenced blocks that name a language, numbered from 1."""
    if "```" not in draft and "~~~" not in draft:
        return []
    from markdown_it import MarkdownIt

    fences = [each for each in MarkdownIt().parse(draft) if each.type == "fence"]
    named = [(each.info.strip().lower().partition(" ")[0], each.content) for each in fences]
    code = [(name, text) for name, text in named if name not in _NOT_CODE]
    return [
        Block(number, _ALIASES.get(name, name), textwrap.dedent(text))
        for number, (name, text) in enumerate(code, 1)
    ]


def _parse_yaml(text: str) -> None:
    """Builds nothing, so that neither an unknown tag nor an alias matters."""
    import yaml

    try:
        list(yaml.parse(text, yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SyntaxError(str(error.problem), ("", line, 0, "")) from error
    except yaml.YAMLError as error:
        raise ValueError(error) from error


_PARSERS: dict[str, Callable[[str], object]] = {
    "python": ast.parse,
    "json": json.loads,
    "toml": tomllib.loads,
    "yaml": _parse_yaml,
}


def parse_faults(blocks: Sequence[Block], given: str) -> dict[int, Fault]:
    """By the block's number. One that is marked as an excerpt, or is among `given`, has none."""
    faults = {}
    for block in blocks:
        if block.language not in _PARSERS or block.text.strip() in given:
            continue
        try:
            _PARSERS[block.language](block.text)
        except (SyntaxError, ValueError) as error:
            rows, place = block.text.splitlines(), getattr(error, "lineno", None)
            row = "".join(rows[place - 1 : place]) if place else ""
            if not _EXCERPT.search(row or block.text):
                values = {
                    "language": block.language.upper() if block.is_data else "Python",
                    "detail": str(getattr(error, "msg", error)),
                }
                faults[block.number] = Fault(
                    kind="code", code="bad_code", text=(row or rows[0]).strip()[:80], values=values
                )
        except (RecursionError, MemoryError):
            continue  # Too deep for the parser, which does not make it wrong.
    return faults


def _nodes(code: str) -> list[ast.AST]:
    with suppress(*_UNREADABLE):
        return list(ast.walk(ast.parse(code)))
    return []


def _defined(code: str) -> set[str]:
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    return {each.name for each in _nodes(code) if isinstance(each, kinds)}


def computes(program: str) -> bool:
    """False for a program that merely states its answer."""
    kinds = ast.BinOp | ast.AugAssign | ast.Call | ast.Compare | ast.Subscript
    return any(isinstance(each, kinds) for each in _nodes(program))


def under_test(blocks: Sequence[Block], program: str, quote: str) -> str:
    """The reply's Python, to be run before `program`. Empty unless that calls some of it."""
    python = [each.text for each in blocks if each.language == "python" and _defined(each.text)]
    used = {each.id for each in _nodes(program) if isinstance(each, ast.Name)} - _defined(program)
    if not any(used & _defined(each) for each in python):
        return ""
    # Where two blocks define one name, the quoted one has the last word.
    python.sort(key=lambda each: quote in each)
    # As if it were imported: the sandbox's `__name__` cannot be changed.
    return "\n".join([*python, ""]).replace("__main__", "__never__")


def outcome_of_test(code: str, run: Run, expected: str) -> tuple[bool | None, str]:
    """Whether the case passed, and what the code gave. None where the run proves nothing."""
    wants_error = expected.endswith("Error") and expected.isidentifier()
    if run.error:
        end, name = code.count("\n"), run.error.partition(":")[0]
        if not run.lines or not run.lines[-1] <= end < run.lines[0]:
            return None, ""  # It was not raised by the reply's code, on a call from the case.
        if name == expected or name in _OWN_ERRORS:
            return name == expected, run.error
        return None, ""
    if expected in {run.literal, run.value}:
        return True, expected
    try:
        found = ast.literal_eval(run.literal)
        passed = not wants_error and _equal(found, ast.literal_eval(expected))
    except _UNREADABLE:
        return None, ""
    return (None, "") if found is None and run.value and not passed else (passed, run.literal)


def _equal(found: object, expected: object) -> bool:
    """Seldom does a request say whether it wants a list or a tuple, or a float's last digits."""
    if isinstance(found, list | tuple) and isinstance(expected, list | tuple):
        return len(found) == len(expected) and all(map(_equal, found, expected))
    if isinstance(found, dict) and isinstance(expected, dict):
        return found.keys() == expected.keys() and all(_equal(found[k], expected[k]) for k in found)
    if isinstance(found, float) and isinstance(expected, int | float):
        return math.isclose(found, expected, rel_tol=1e-6, abs_tol=1e-9)
    return found == expected
