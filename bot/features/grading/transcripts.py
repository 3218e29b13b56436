"""Reads a hand-in's photos as one recorded step, with the model's calls on record."""

from dataclasses import dataclass, replace

from loop import Loop
from loop.calls import Ask, Calls, StepRunner
from loop.events import OnEvent
from loop.model import Abilities, Completion, Failure, Request, abilities_of
from loop.outcome import Call
from redraft.documents import HandIn, picture_reader, transcribe


@dataclass(frozen=True)
class _Recorded:
    name: str
    abilities: Abilities
    ask: Ask

    async def complete(self, request: Request) -> Completion | Failure:
        return await self.ask(request)


async def transcribed(
    found: HandIn, loop: Loop, step: StepRunner, on_event: OnEvent | None
) -> tuple[HandIn, tuple[Call, ...]]:
    """Without a vision model the writer is tried, and then OCR. The result may be a refusal."""
    if not found.pictures:
        return found, ()
    model = loop.vision or loop.writer
    calls = Calls(replace(loop, writer=model), step, on_event)

    async def read(ask: Ask) -> HandIn:
        recorded = _Recorded(model.name, abilities_of(model), ask)
        return await transcribe(found, picture_reader(recorded, loop.prompts))

    return await calls.record(await calls.start("transcribe", "writer", read)), calls.made
