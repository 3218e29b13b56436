"""What a provider turns out to accept, and what to change when it refuses a request."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

from loop.model.base import FailureKind, Request
from loop.model.errors import FailedAttempt

Json = dict[str, Any]

_ABOUT_FORMAT = re.compile(
    r"response.?format|text\.format|json.?(schema|object|mode)|structured.?output"
)
_ABOUT_ONE_SCHEMA = re.compile(r"invalid (json )?schema|schema is (invalid|too)|validate.failed")
_ABOUT_TOOLS = r"\btools?\b|tool.(choice|use|call)|function.?call"
_UNSUPPORTED = r"support|requires|unknown|unrecognized|not (allowed|permitted|enabled)"
_ABOUT_A_FIELD = re.compile(r"param|field|argument|propert|extra input")
_BLIND = re.compile(
    r"(not|n't) support(ed)?\W+(\w+\W+){0,2}(images?|vision|multi.?modal)\b(?! (format|type|size))"
    r"|(image.?(inputs?|url|content)|images|vision)\W+(is |are )?(not|only) (support|one of)"
    r"|unknown variant .image_url|not a (multi.?modal|vision|vlm)|that support image"
    r"|required for image input|content.{0,3}must be a string|不支持图"
)


class Structure(IntEnum):
    PLAIN_TEXT = 0
    JSON_OBJECT = 1
    JSON_SCHEMA = 2


@dataclass(frozen=True)
class Dialect:
    """What one provider accepts. It starts with everything, and loses what is refused."""

    structure: Structure = Structure.JSON_SCHEMA
    lengths: bool | None = None
    """Whether a schema keeps its limits of length. None until the server is known."""
    tools: bool = True
    tools_bar_reasoning: bool = False
    images: bool = True
    always_stream: bool = False
    can_stream: bool = True
    stream_usage: bool = True
    responses_api: bool = False
    has_responses_api: bool = True
    length_field: str = "max_tokens"
    temperature: bool = True
    reasoning_effort: bool = True
    least_effort: str | None = None
    """Sent in place of a lower effort that the model lacks."""
    store: bool = True
    """Whether it knows the field by which OpenAI is told to keep nothing."""
    phases: bool = True
    wants_reasoning_back: bool = False
    opens_in_thought: bool = False
    asked_again: bool = False


class Workaround(NamedTuple):
    """Changes to a `Dialect` that may get a refused request through."""

    changes: Json
    note: str = ""
    """For the operator: what the client now does. Empty where nothing is lost."""
    lasting: bool = True
    """Whether the provider named this as the cause. A guess serves for one call only."""


class _Rule(NamedTuple):
    applies: Callable[[Dialect, Json], object]
    """Given the dialect, and the body that was refused."""
    pattern: str
    """Searched for in the provider's error."""
    workaround: Workaround


_NO_TOOLS = Workaround({"tools": False}, "goes without tools, so the writer has none")
_NO_STREAM = Workaround({"can_stream": False}, "is not streamed, so drafts are not previewed")

# The first that fits is taken, so those that lose least come first.
_RULES = (
    _Rule(lambda _, body: "messages" in body, r"\bstore\b", Workaround({"store": False})),
    _Rule(lambda _, body: "input" in body, r"\bphase\b", Workaround({"phases": False})),
    _Rule(
        lambda _, body: "max_tokens" in body,
        "max_completion_tokens",
        Workaround({"length_field": "max_completion_tokens"}),
    ),
    _Rule(
        lambda dialect, _: dialect.has_responses_api,
        r"v1/responses|responses (api|endpoint)",
        Workaround({"responses_api": True}),
    ),
    _Rule(
        lambda _, body: "tools" in body,
        r"tools.*reasoning.effort",
        Workaround({"tools_bar_reasoning": True}, "does not reason in calls that have tools"),
    ),
    _Rule(lambda d, body: d.tools_bar_reasoning and "tools" in body, "reasoning.effort", _NO_TOOLS),
    _Rule(
        lambda _, body: "messages" in body,
        r"reasoning_content.*(passed back|missing|required)|missing.{0,3}reasoning_content",
        Workaround({"wants_reasoning_back": True}),
    ),
    _Rule(
        lambda _, body: "stream" not in body,
        r"only supports? stream|stream.{0,20}must be.{0,10}true|enable_thinking must be",
        Workaround({"always_stream": True}),
    ),
    _Rule(
        lambda _, body: "stream_options" in body,
        "stream_options|include_usage",
        Workaround({"stream_usage": False}, "has the tokens of streamed calls estimated"),
    ),
    _Rule(
        lambda _, body: "stream" in body,
        rf"^(?=.*\bstream(ing)?\b)(?=.*({_UNSUPPORTED}|verified))",
        _NO_STREAM,
    ),
    _Rule(
        lambda _, body: "temperature" in body,
        "temperature",
        Workaround({"temperature": False}, "is sent no temperature"),
    ),
    _Rule(
        lambda _, body: _effort_in(body) == "none",
        r"^(?=.*effort)(?=.*\b(none|low)\b)",
        Workaround({"least_effort": "minimal"}),
    ),
    _Rule(
        lambda _, body: _effort_in(body) == "minimal",
        r"^(?=.*effort)(?=.*\b(minimal|low)\b)",
        Workaround({"least_effort": "low"}, "reasons at the effort low, which is its least"),
    ),
    _Rule(
        lambda _, body: "reasoning_effort" in body or "reasoning" in body,
        "reasoning.effort|not support (thinking|reasoning)",
        Workaround({"reasoning_effort": False}, "is sent no reasoning effort"),
    ),
    _Rule(
        lambda dialect, _: dialect.lengths,
        "grammar|repetitions|maxlength|maxitems",
        Workaround({"lengths": False}, "is sent schemas without limits of length"),
    ),
)


def find_workaround(
    dialect: Dialect, request: Request, body: Json, failed: FailedAttempt
) -> Workaround | None:
    """Find what to change so that a request which failed may go through."""
    if failed.kind is FailureKind.PROVIDER:
        found = _for_refusal(dialect, request, body, failed)
    elif failed.kind is FailureKind.EMPTY:
        found = _for_blank(request, body)
    else:
        return None
    return next((each for each in found if adopt(dialect, [each]) != dialect), None)


def adopt(dialect: Dialect, workarounds: Iterable[Workaround]) -> Dialect:
    for workaround in workarounds:
        dialect = replace(dialect, **workaround.changes)
    return dialect


def refuses_images(request: Request, failed: FailedAttempt) -> bool:
    shown = any(message.images for message in request.messages)
    return shown and bool(_BLIND.search(failed.words))


def _effort_in(body: Json) -> object:
    return body.get("reasoning_effort") or (body.get("reasoning") or {}).get("effort")


def _for_refusal(
    dialect: Dialect, request: Request, body: Json, failed: FailedAttempt
) -> Iterator[Workaround]:
    words = failed.words
    if dialect.responses_api and failed.status in (404, 405, 501):
        yield Workaround({"responses_api": False, "has_responses_api": False})
    for rule in _RULES:
        if rule.applies(dialect, body) and re.search(rule.pattern, words):
            yield rule.workaround
    tooled = request.tools or any(message.tool_calls for message in request.messages)
    if tooled and re.search(_ABOUT_TOOLS, words) and re.search(_UNSUPPORTED, words):
        yield _NO_TOOLS
    rejected = failed.status in (400, 422) and not re.search("temperature|max_tokens", words)
    named = bool(_ABOUT_FORMAT.search(words))
    if request.shape and dialect.structure and (named or rejected):
        lasting = named and not _ABOUT_ONE_SCHEMA.search(words)
        yield _step_down(Structure(dialect.structure - 1), lasting)
    if rejected and request.on_text and not dialect.always_stream:
        yield _NO_STREAM._replace(lasting=False)
    if rejected and tooled:
        yield _NO_TOOLS._replace(lasting=False)
    if rejected and "messages" in body and _ABOUT_A_FIELD.search(words):
        # The last guess, so that a success proves it.
        yield Workaround({"store": False})


def _for_blank(request: Request, body: Json) -> Iterator[Workaround]:
    if request.shape:
        # DeepSeek's JSON mode does this now and then; other servers, whenever the model thinks.
        yield Workaround({"asked_again": True}, lasting=False)
        yield _step_down(Structure.PLAIN_TEXT, lasting=False)
    elif "tools" in body:  # all that it wrote may have been a tool call, as text
        yield _NO_TOOLS._replace(lasting=False)


def _step_down(structure: Structure, lasting: bool) -> Workaround:
    mode = "JSON mode" if structure else "plain text"
    note = f"is asked in {mode}, with the schema in the prompt"
    return Workaround({"structure": structure}, note, lasting)
