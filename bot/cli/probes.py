"""Small calls by which `redraft doctor` finds out what a model can really do.

Each returns whether the model did it. Accepting a request is not enough: some ignore what is in it.
"""

import wave
from collections.abc import Awaitable, Callable
from io import BytesIO

from PIL import Image, ImageDraw

from bot.catalogue import Words
from loop.model import (
    Failure,
    Message,
    Model,
    Reply,
    Request,
    ToolSpec,
    Transcriber,
    Transcript,
    abilities_of,
    look,
    shrink_image,
)

Probe = Callable[[Model, Words], Awaitable[bool | Failure]]

_NUMBER = "47"


class _OneWord(Reply, title="probe"):
    sample_word: str


async def tools(model: Model, words: Words) -> bool | Failure:
    """A whole exchange, since some providers refuse only the message that holds the result."""
    one_word = _OneWord.shape().definition
    tool = ToolSpec(name="look_up", description=words("doctor.sample.tool"), parameters=one_word)
    request = Request(messages=_saying(words("doctor.sample.use_tool")), tools=(tool,))
    answer = await model.complete(request)
    if isinstance(answer, Failure):
        return answer
    if not (calls := answer.message.tool_calls):
        return False
    results = (Message(role="tool", tool_call_id=call.id, content=_NUMBER) for call in calls)
    messages = (*request.messages, answer.message, *results)
    answer = await model.complete(request.model_copy(update={"messages": messages}))
    return answer if isinstance(answer, Failure) else abilities_of(model).tools


async def schemas(model: Model, words: Words) -> bool | Failure:
    """The question does not name the key, so only the schema can have supplied it."""
    shape = _OneWord.shape()
    answer = await model.complete(
        Request(messages=_saying(words("doctor.sample.word")), shape=shape)
    )
    if isinstance(answer, Failure):
        return answer
    return _OneWord.read(answer.message.content) is not None and abilities_of(model).schemas


async def streaming(model: Model, words: Words) -> bool | Failure:
    seen: list[str] = []
    request = Request(messages=_saying(words("doctor.sample.word")), on_text=seen.append)
    answer = await model.complete(request)
    return answer if isinstance(answer, Failure) else bool(seen)


async def images(model: Model, words: Words) -> bool | Failure:
    card, file = Image.new("RGB", (256, 256), "white"), BytesIO()
    ImageDraw.Draw(card).text((128, 128), _NUMBER, fill="black", anchor="mm", font_size=140)
    card.save(file, "PNG")
    answer = await look(model, words("doctor.sample.picture"), [shrink_image(file.getvalue())])
    return answer if isinstance(answer, Failure) else _NUMBER in answer.message.content


async def transcription(transcriber: Transcriber) -> Transcript | Failure:
    """Of a second's silence."""
    file = BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(32_000))
    return await transcriber.transcribe(file.getvalue(), "silence.wav")


def _saying(text: str) -> tuple[Message, ...]:
    return (Message(role="user", content=text),)
