"""JSON and YAML, parsed within bounds."""

import json
import re
from typing import Any

from loop.types import BadInputError

MAX_DEPTH = 20
MAX_YAML_NODES = 20_000
_COMMENT = re.compile(r"\A(\n*)//.*")
_FENCED = re.compile(r"\A\s*```\w*\n(.*)\n```\s*\Z", re.DOTALL)


def unfenced(text: str) -> str:
    """Without the code fence or opening `//` comment that a copy from a chat or README has.

    Their lines are left empty, so that the others keep their numbers.
    """
    if fenced := _FENCED.match(text):
        text = "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]
    return _COMMENT.sub(r"\1", text)


def parse_json(name: str, text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise BadInputError(
            "file_bad_json", name=name, line=error.lineno + first_line - 1
        ) from error
    except ValueError as error:  # A number with thousands of digits.
        raise BadInputError("file_bad_json", name=name, line=first_line) from error
    except RecursionError as error:
        raise BadInputError("file_too_deep", name=name, limit=MAX_DEPTH) from error


def parse_yaml(name: str, text: str) -> Any:
    """Every scalar stays a string, so that `no`, `1:30` and `010` are not turned into anything."""
    import yaml

    text = text.replace("\u00a0", " ")
    try:
        _check_expansion(name, text)
        documents = [each for each in yaml.load_all(text, yaml.BaseLoader) if each]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise BadInputError(
            "file_bad_yaml", name=name, line=mark.line + 1 if mark else 1
        ) from error
    return documents[0] if len(documents) == 1 else documents


def _check_expansion(name: str, text: str) -> None:
    """Count the nodes as if each alias were written out, without writing any out."""
    import yaml

    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.AliasEvent):
            nodes += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 50
            nodes += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            # Until it closes, an alias to it would contain itself.
            sizes[event.anchor] = MAX_YAML_NODES
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = nodes - before
        if nodes > MAX_YAML_NODES:
            raise BadInputError("file_yaml_too_large", name=name, limit=MAX_YAML_NODES)
        if len(opened) > MAX_DEPTH:
            raise BadInputError("file_too_deep", name=name, limit=MAX_DEPTH)
