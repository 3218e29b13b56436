"""Lets a turn's models see its photos, or else read one description of them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from loop.model import abilities_of, holding, look
from loop.model.base import (
    Completion,
    Failure,
    FailureKind,
    Image,
    Message,
    Model,
    Request,
    Usage,
)
from loop.options import Options

Settings = TypeVar("Settings", bound=Options)


def with_photos(
    options: Settings, images: Sequence[Image], history: Sequence[Message]
) -> tuple[Settings, tuple[Message, ...]]:
    """The options with models that are shown the photos, and the history without its photos.

    If the request has none, the history's are shown, since a judge reads a history as text only.
    """
    earlier = [image for message in history for image in message.images]
    bare = tuple(
        each.model_copy(update={"images": ()}) if each.images else each for each in history
    )
    if not (images or earlier):
        return options, bare
    photos = _Photos(options, tuple(images or earlier), are_earlier=not images)
    # The brief keeps the judge's model as it was: it reads only words, and must be quick.
    options = replace(options, brief=options.brief_model or False)
    return options.wrapped(photos.show, "writer", "judge", "panel"), bare


class _Photos:
    def __init__(self, options: Options, images: tuple[Image, ...], *, are_earlier: bool) -> None:
        self._options, self._images, self._are_earlier = options, images, are_earlier
        self._description = ""
        self._describing = asyncio.Lock()

    def _note(self, description: str = "") -> str:
        return self._options.prompts.render(
            "photos.md", count=len(self._images), earlier=self._are_earlier, description=description
        )

    async def _described(self) -> tuple[str | Failure, Usage]:
        """The description is made once, and its usage goes to the call that first needs it."""
        async with holding(self._describing):
            if self._description:
                return self._description, Usage()
            options = self._options
            prompt = options.prompts.render("describe_photos.md", count=len(self._images))
            answer = await look(options.vision or options.writer, prompt, self._images)
            if _is_blind(answer) and not options.vision:
                by_judge = await look(options.judge_model, prompt, self._images)
                answer = answer if _is_blind(by_judge) else by_judge
            if isinstance(answer, Failure):
                return answer, answer.usage
            self._description = answer.message.content.strip()
            empty = Failure(kind=FailureKind.EMPTY, model=(options.vision or options.writer).name)
            return self._description or empty, answer.usage

    async def show(self, model: Model, request: Request) -> Completion | Failure:
        """A model wrapper that adds the photos, or their description, to each request."""
        # Some providers ignore a picture in silence: a vision model, once named, is always used.
        if abilities_of(model).images and not self._options.vision:
            answer = await model.complete(_with(request, self._note(), self._images))
            if not _is_blind(answer):
                return answer
        description, usage = await self._described()
        if isinstance(description, Failure):
            return description.model_copy(update={"usage": usage})
        answer = await model.complete(_with(request, self._note(description)))
        return answer.model_copy(update={"usage": answer.usage + usage})


def _is_blind(answer: Completion | Failure) -> bool:
    return isinstance(answer, Failure) and answer.kind is FailureKind.NO_VISION


def _with(request: Request, note: str, images: tuple[Image, ...] = ()) -> Request:
    """Insert the note and photos before the new message, where trimming cannot drop them."""
    messages = list(request.messages)
    places = range(request.history.stop, len(messages))
    at = next((each for each in places if messages[each].role == "user"), len(messages))
    messages.insert(at, Message(role="user", content=note, images=images))
    return request.model_copy(update={"messages": tuple(messages)})
