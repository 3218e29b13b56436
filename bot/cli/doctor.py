"""What `redraft doctor` tries. One failure does not keep the rest from being tried.

A probe is a small call that shows whether a model really does something: accepting the request is
not enough, since some models ignore what is in it.
"""

import asyncio
import os
import time
import wave
from collections.abc import Awaitable, Callable
from difflib import get_close_matches
from functools import partial
from io import BytesIO

from dotenv import dotenv_values
from PIL import Image, ImageDraw

from bot import wiring
from bot.catalogue import Words
from bot.cli.console import Exit, explain, local_words, start
from bot.doors.telegram.client import connected
from bot.features.verse.picture import find_font
from bot.logs import redact
from bot.settings import ENV_FILE, Settings, env_encoding, variable
from loop import Loop
from loop.model import (
    Failure,
    FailureKind,
    Message,
    Model,
    ModelError,
    Reply,
    Request,
    ToolSpec,
    Transcriber,
    Transcript,
    abilities_of,
    look,
    shrink_image,
)
from loop.records import Status
from loop.rubric import PLAIN

Probe = Callable[[Model, Words], Awaitable[bool | Failure]]

_NUMBER = "47"


class _Doctor:
    def __init__(self) -> None:
        self.words = local_words()
        self.exits = {Exit.PASSED}
        self.secrets: tuple[str, ...] = ()

    def report(self, mark: str, subject: str, text: str) -> None:
        print(redact(f"{mark} {self.words(f'doctor.{subject}')}: {text}", self.secrets), flush=True)

    def well(self, subject: str, **values: object) -> None:
        self.report("✓", subject, self.words(f"doctor.{subject}_ok", **values))

    def warn(self, subject: str, key: str, **values: object) -> None:
        self.report("!", subject, self.words(key, **values))

    def fail(self, subject: str, text: str, code: Exit) -> None:
        self.report("✗", subject, text)
        self.exits.add(code)

    async def attempt(self, subject: str, check: Callable[[], Awaitable[None]]) -> None:
        try:
            await check()
        except Exception as error:
            known = explain(error)
            if known is None:
                raise
            self.fail(subject, *known)

    async def everything(self) -> None:
        settings = start()
        self.secrets = settings.secrets
        self.well("settings")
        self.spelling()
        self.font(settings)
        await self.attempt("database", partial(self.database, settings))
        await self.attempt("telegram", partial(self.telegram, settings))
        await self.attempt("models", partial(self.models, settings))
        await self.attempt("search", partial(self.web, settings))

    async def web(self, settings: Settings) -> None:
        if settings.links is None and wiring.build_pages(settings) is None:
            self.warn("links", "doctor.behind_a_proxy")
        if (search := wiring.build_search(settings)) is None:
            return
        if found := await search(self.words("doctor.sample.request")):
            self.well("search", engine=settings.search, count=len(found))
        else:
            self.warn("search", "doctor.search_empty", engine=settings.search)

    def spelling(self) -> None:
        known = [variable(field) for field in Settings.model_fields]
        given = {*os.environ, *dotenv_values(ENV_FILE, encoding=env_encoding())}
        for name in sorted({each.upper() for each in given}.difference(known)):
            if nearest := get_close_matches(name, known, n=1, cutoff=0.85):
                self.warn("settings", "doctor.misspelt", name=name, nearest=nearest[0])

    def font(self, settings: Settings) -> None:
        if find_font(settings.font) is None:
            self.warn("font", "doctor.font_unfit" if settings.font else "doctor.no_font")

    async def database(self, settings: Settings) -> None:
        database = await asyncio.to_thread(wiring.open_database, settings)
        database.close()
        self.well("database", place=database.place)

    async def telegram(self, settings: Settings) -> None:
        if settings.telegram_bot_token is None:
            self.warn("telegram", "notice.no_bot_token")
            return
        async with connected(settings, attempts=1) as app:
            self.well("telegram", name=app.bot.username)
        if not settings.allowed_users:
            self.warn("telegram", "doctor.nobody_allowed")

    async def models(self, settings: Settings) -> None:
        loop = await wiring.build_loop(
            settings, lambda notice: self.report("!", "models", self.words.notice(notice))
        )
        await self.attempt("writer", partial(self.writer, loop, not settings.vision_model))
        await self.attempt("judge", partial(self.judge, loop))
        await self.attempt("vision", partial(self.vision, settings))
        await self.attempt("transcriber", partial(self.transcriber, settings))

    async def writer(self, loop: Loop, must_see: bool) -> None:
        question = Message(role="user", content=self.words("doctor.sample.request"))
        started = time.monotonic()
        answer = await loop.writer.complete(Request(messages=(question,)))
        if isinstance(answer, Failure):
            raise ModelError(answer)
        self.well("writer", model=loop.writer.name, seconds=time.monotonic() - started)
        if not abilities_of(loop.writer).small:  # what that can do is known, and it is slow
            tried: list[Probe] = [tools, schemas, streaming]
            await self.abilities(loop.writer, [*tried, images] if must_see else tried)

    async def abilities(self, model: Model, tried: list[Probe]) -> None:
        """Redraft works without any of these, so a lack is a warning."""
        results = {probe.__name__: await probe(model, self.words) for probe in tried}
        if sound := [
            self.words(f"doctor.can.{name}") for name, ok in results.items() if ok is True
        ]:
            print("  " + self.words("doctor.works", abilities=", ".join(sound)), flush=True)
        for name, result in results.items():
            if isinstance(result, Failure) and result.kind is not FailureKind.NO_VISION:
                self.warn(
                    "writer", "doctor.probe_failed", ability=name, cause=self.words.failure(result)
                )
            elif result is not True:
                self.warn("writer", f"doctor.lacks.{name}", model=model.name)

    async def vision(self, settings: Settings) -> None:
        if (model := wiring.build_vision(settings)) is None:
            return
        saw = await images(model, self.words)
        if isinstance(saw, Failure):
            raise ModelError(saw)
        if saw:
            self.well("vision", model=model.name)
        else:
            self.warn("vision", "doctor.lacks.images", model=model.name)

    async def transcriber(self, settings: Settings) -> None:
        if (transcriber := wiring.build_transcriber(settings)) is None:
            return
        if isinstance(heard := await transcription(transcriber), Failure):
            raise ModelError(heard)
        self.well("transcriber", model=transcriber.name)

    async def judge(self, loop: Loop) -> None:
        model = loop.judge_model.name
        good, off_topic = await self.passes(loop, "good"), await self.passes(loop, "off_topic")
        if good and not off_topic:
            self.well("judge", model=model)
        else:
            self.warn("judge", f"doctor.judge_{'lenient' if off_topic else 'harsh'}", model=model)
            self.exits.add(Exit.NOT_PASSED)
        if loop.judge_model is not loop.writer and not abilities_of(loop.judge_model).schemas:
            self.warn("judge", "doctor.lacks.schemas", model=model)

    async def passes(self, loop: Loop, sample: str) -> bool:
        request, draft = self.words("doctor.sample.request"), self.words(f"doctor.sample.{sample}")
        verdict = (await loop.rate(draft, loop.freeze(PLAIN), request=request)).verdict
        if verdict.failure:
            raise ModelError(verdict.failure)
        return verdict.status is Status.SATISFIED


async def diagnose() -> Exit:
    doctor = _Doctor()
    await doctor.attempt("settings", doctor.everything)
    # A wrong setting comes first, since it may be why a service failed.
    return Exit.BAD_INPUT if Exit.BAD_INPUT in doctor.exits else max(doctor.exits)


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
