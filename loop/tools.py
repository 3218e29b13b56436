"""Functions that the writer may call."""

import asyncio
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, get_type_hints

from pydantic import BaseModel, create_model

from loop.model.base import Message, ToolCall, ToolSpec
from loop.model.replies import read_json
from loop.prompting import Prompts
from loop.records.source import Passage, ShownSource
from loop.types import Frozen

_MAX_ERROR_CHARACTERS = 500


class ToolResult(Frozen):
    """What a tool returns when it also has messages, of any role, to put into the conversation."""

    content: str
    messages: tuple[Message, ...] = ()
    found: tuple[ShownSource, ...] = ()
    """What `content` shows of the web, so that the judge is shown it too."""
    passages: tuple[Passage, ...] = ()
    """Likewise, what it shows of the turn's sources."""


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    function: Callable[..., object]
    arguments: type[BaseModel]

    @classmethod
    def of(cls, function: Callable[..., object], *, name: str = "", description: str = "") -> Self:
        """Describe a function, plain or async, by its name, docstring and annotations."""
        name = name or function.__name__
        hints = get_type_hints(function)
        fields: dict[str, Any] = {
            each.name: (
                hints.get(each.name, str),
                ... if each.default is each.empty else each.default,
            )
            for each in inspect.signature(function).parameters.values()
        }
        arguments = create_model(name, **fields)
        parameters = arguments.model_json_schema()
        for schema in (parameters, *parameters["properties"].values()):
            schema.pop("title", None)
        description = description or inspect.getdoc(function) or name
        spec = ToolSpec(name=name, description=description, parameters=parameters)
        return cls(spec, function, arguments)

    async def run(self, call: ToolCall, prompts: Prompts) -> ToolResult:
        try:
            arguments = self.arguments.model_validate(read_json(call.arguments) or {})
            result = await call_plainly(self.function, **dict(arguments))
        except Exception as error:  # The writer is told, and can go on without the tool.
            detail = f"{type(error).__name__}: {error}"[:_MAX_ERROR_CHARACTERS]
            return ToolResult(content=prompts.phrase("tool", "failed", detail=detail))
        if isinstance(result, ToolResult):
            return result
        if isinstance(result, str):
            return ToolResult(content=result)
        return ToolResult(content=json.dumps(result, ensure_ascii=False, default=str))


async def call_plainly(
    function: Callable[..., object], /, *args: object, **named: object
) -> object:
    """Call a caller's function without letting it block the event loop."""
    result = await asyncio.to_thread(function, *args, **named)
    return await result if inspect.isawaitable(result) else result
