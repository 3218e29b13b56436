"""Reads a hand-in's photos as one recorded step, with the model's calls on record."""

from dataclasses import replace

from loop import Loop
from loop.calls import Ask, Calls, StepRunner
from loop.model import WrappedModel
from loop.records import Call, OnEvent
from redraft.documents import HandIn, picture_reader, transcribe


async def transcribed(
    found: HandIn, loop: Loop, step: StepRunner, on_event: OnEvent | None
) -> tuple[HandIn, tuple[Call, ...]]:
    """Without a vision model the writer is tried, and then OCR. The result may be a refusal."""
    if not found.pictures:
        return found, ()
    model = loop.vision or loop.writer
    calls = Calls(replace(loop, writer=model), step, on_event)

    async def read(ask: Ask) -> HandIn:
        return await transcribe(found, picture_reader(WrappedModel(model, ask), loop.prompts))

    return await calls.converse("transcribe", "writer", read), calls.made
