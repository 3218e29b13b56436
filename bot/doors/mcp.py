"""Redraft as another program's tools, by the Model Context Protocol over stdio.

No tool reads a file or keeps anything: its caller may be a model acting on a stranger's text.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import count
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

import prosody
from bot.catalogue import Words
from bot.core.progress import progress_line
from bot.features.export.json_shapes import mark_json, outcome_json
from bot.features.grading.marks import Mark, Paper
from bot.features.verse.check_json import report_json
from bot.features.verse.scansion import check_size
from bot.logs import redact
from bot.settings import Settings
from bot.wiring import build_loop
from loop import Loop, Prompts
from loop.checks import language_of
from loop.model import ModelError
from loop.records import Arrival, Call, Evaluated, Event, Source, Spending
from loop.rubric import BUILT_IN_NAMES, Rubric
from loop.rubric.parse import Unsure, read_rubric
from loop.types import MAX_ROUNDS, BadInputError, Effort, check_request, check_text

Json = dict[str, Any]
Name = Annotated[str, Field(min_length=1, max_length=1000)]

_PATIENCE_SECONDS = 50
"""The TypeScript client gives a request up after 60 s, progress or not, unless told otherwise."""


class NamedText(BaseModel):
    name: Name
    text: str


class Tools:
    def __init__(self, words: Words, settings: Callable[[], Settings]) -> None:
        """The settings are read when a model is first needed: the verse tools want none."""
        self._words, self._settings = words, settings
        self._loop: Loop | None = None
        self._building = asyncio.Lock()

    def check_verse(
        self, text: str, form: Annotated[str, Field(max_length=1000)] | None = None
    ) -> Json:
        with self._worded():
            check_size(text)
            return report_json(self._words, prosody.check(text, form or None))

    def look_up_form(self, name: Name) -> Json:
        if found := prosody.pattern(name):
            return asdict(found)
        nearest = prosody.suggest(name)
        key = "fault.unknown_form_near" if nearest else "notice.mcp_unknown_form"
        raise ToolError(self._words(key, name=name[:40], nearest=", ".join(nearest)))

    def find_rhymes(self, word: Name, limit: Annotated[int, Field(ge=1, le=200)] = 30) -> Json:
        with self._worded():
            if sets := [asdict(each) for each in prosody.rhymes(word, limit) if each.words]:
                return {"rhymes": sets}
            raise BadInputError("no_rhymes", word=word[-40:])

    async def grade(self, text: str, rubric: str, task: str = "") -> Json:
        with self._worded():
            check_text(text)
            loop = await self._built()
            read, calls = await _rubric(loop, rubric, language_of(text))
            grade = await loop.grade(text, read, task=task, proofread=True)
            mark = Mark(Paper(assignment=task), text, grade.rubric, grade.verdict)
            return mark_json(self._words, mark, Spending(calls=calls + grade.calls).usage)

    async def write(
        self,
        context: Context,
        request: str,
        rubric: str | None = None,
        rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None,
        effort: Effort | None = None,
        seconds: Annotated[float, Field(gt=0, le=3600)] = _PATIENCE_SECONDS,
        sources: list[NamedText] | None = None,
    ) -> Json:
        steps, stop, clock = count(1), asyncio.Event(), asyncio.get_running_loop()
        deadline = clock.time() + seconds

        async def report(event: Event) -> None:
            if isinstance(event, Evaluated):  # Before there is a draft, stopping gains nothing.
                clock.call_at(deadline, stop.set)
            if line := progress_line(self._words, event):
                await context.report_progress(next(steps), message=line)

        with self._worded():
            check_request(request)
            given = [Source(**dict(each), arrival=Arrival.WITH_REQUEST) for each in sources or ()]
            loop = await self._built()
            read, calls = (
                await _rubric(loop, rubric, language_of(request)) if rubric else (None, ())
            )
            loop = replace(loop, rounds=rounds or loop.rounds, effort=effort or loop.effort)
            outcome = await loop.run(
                request, rubric=read, sources=given, on_event=report, stop=stop
            )
            return outcome_json(
                self._words, outcome.model_copy(update={"calls": calls + outcome.calls})
            )

    async def _built(self) -> Loop:
        async with self._building:
            if self._loop is None:
                settings = self._settings()
                # A client would give up long before a model that nobody asked for had downloaded.
                if not settings.writer and "local_model" not in settings.model_fields_set:
                    raise BadInputError("mcp_no_model")
                self._loop = await build_loop(settings)
            return self._loop

    @contextmanager
    def _worded(self) -> Iterator[None]:
        try:
            yield
        except BadInputError as error:
            raise ToolError(redact(self._words.notice(error.notice))) from None
        except ModelError as error:
            raise ToolError(redact(self._words.failure(error.failure))) from None


async def _rubric(loop: Loop, given: str, language: str) -> tuple[Rubric, tuple[Call, ...]]:
    """A built-in one or a text, with the calls that it took to read."""
    if built_in := loop.prompts.rubric(given.strip(), language):
        return built_in, ()
    if given.isascii() and len(given.split()) < 2 and not given.startswith(("{", "[")):
        raise BadInputError("mcp_no_such_rubric", name=given[:40], names=", ".join(BUILT_IN_NAMES))
    read = read_rubric(given)
    if not isinstance(read, Unsure):
        return read, ()
    understood = await loop.prosecute(read.text)
    return understood.rubric, understood.calls


def build_server(words: Words, settings: Callable[[], Settings]) -> MCPServer:
    tools, prompts = Tools(words, settings), Prompts()

    def described(name: str) -> str:
        return prompts.phrase("mcp", name, rubrics=", ".join(BUILT_IN_NAMES))

    server: MCPServer = MCPServer(
        "redraft", instructions=described("server"), version=version("redraft"), log_level="WARNING"
    )
    in_code = (tools.check_verse, tools.look_up_form, tools.find_rhymes)
    for tool in (*in_code, tools.grade, tools.write):
        hints = ToolAnnotations(read_only_hint=True, open_world_hint=tool not in in_code)
        server.add_tool(tool, description=described(tool.__name__), annotations=hints)
    return server
