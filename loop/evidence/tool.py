"""The sandbox as the writer's tool."""

from collections.abc import Sequence

from loop.evidence.sandbox import run_programs
from loop.model.base import ToolCall
from loop.model.replies import read_json
from loop.records import Working
from loop.tools import Tool, ToolResult
from loop.turn import Turn

NAME = "run_python"


def python_tool(turn: Turn) -> Tool:
    phrase = turn.options.prompts.phrase

    def run_python(program: str) -> str:
        [run] = run_programs([program], turn.options.today)
        return phrase("tool", "failed", detail=run.error) if run.error else run.value or run.literal

    return Tool.of(run_python, name=NAME, description=phrase("tool", NAME))


def workings_in(calls: Sequence[ToolCall], results: Sequence[ToolResult]) -> list[Working]:
    return [
        Working(program=str(arguments.get("program")), value=result.content)
        for call, result in zip(calls, results, strict=True)
        if call.name == NAME and isinstance(arguments := read_json(call.arguments), dict)
    ]
