"""What the loop asks of a model, whoever serves it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Protocol, Self

from pydantic import Field

from loop.types import Frozen

Role = Literal["system", "user", "assistant", "tool"]


class ToolCall(Frozen):
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, so possibly broken."""
    extra: dict[str, Any] = {}
    """Fields that the provider added and wants echoed."""


class Image(Frozen):
    """A picture as it is sent. `shrink_image` makes one of a file."""

    data: str = Field(repr=False)
    """In base64. An address would not do: that of a Telegram file holds the bot's token."""
    media_type: str = "image/jpeg"
    width: int = 0
    height: int = 0

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.data}"


class Message(Frozen):
    role: Role
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    extra: dict[str, Any] = {}
    """Fields that the provider added to a message with tool calls and wants echoed."""
    images: tuple[Image, ...] = ()
    """In a user's message, for a model whose abilities include them."""


class ToolSpec(Frozen):
    name: str
    description: str
    parameters: dict[str, Any]


class Schema(Frozen):
    """The shape of a structured reply. The prompt states it too, as providers may ignore this."""

    name: str
    definition: dict[str, Any]


class Request(Frozen):
    messages: tuple[Message, ...]
    """In any order of roles: a model arranges them for strict providers before it sends them."""
    shape: Schema | None = None
    tools: tuple[ToolSpec, ...] = ()
    history: range = range(0)
    """Which messages are earlier conversation, and may be dropped if the context overflows."""
    left_out: int = 0
    """How many exchanges of that conversation have been dropped."""
    varied: bool = False
    """Whether the reply is a list of alternatives, which are of no use unless they differ."""
    on_text: Callable[[str], object] | None = Field(None, exclude=True, repr=False)
    """Given all the reply's text so far, as it streams. A retry starts that text again."""
    on_throttle: Callable[[], object] | None = Field(None, exclude=True, repr=False)
    """Called each time that the provider asks for fewer calls, even if a retry then succeeds."""

    model_config = Frozen.model_config | {"arbitrary_types_allowed": True}


class Usage(Frozen):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: Self) -> Self:
        return type(self)(
            calls=self.calls + other.calls,
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
        )


class Completion(Frozen):
    message: Message
    """With any thinking taken out of its content."""
    usage: Usage
    cut_off: bool = False
    left_out: int = 0
    """As in the request that was sent at last."""
    stand_in: str = ""
    """The model that answered, where that is not the one that was asked."""


class FailureKind(StrEnum):
    """The catalogues word these under `failure.<kind>`, with `host`, `model` and `detail`."""

    KEY = "key"
    QUOTA = "quota"
    RATE_LIMIT = "rate_limit"
    NO_SUCH_MODEL = "no_such_model"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    PROVIDER = "provider"
    CONTEXT = "context"
    FILTERED = "filtered"
    REFUSED = "refused"
    EMPTY = "empty"
    OUT_OF_TOKENS = "out_of_tokens"
    UNREADABLE = "unreadable"
    """The model answered, but not in the shape that was asked for."""
    DEADLINE = "deadline"
    """The turn ran out of time."""
    EVALUATOR = "evaluator"
    """A caller's evaluator raised."""
    EMBEDDED = "embedded"
    """The embedded model could not be loaded or run."""
    UNAVAILABLE = "unavailable"
    """An outage, as a chat's users are told of it."""
    BUDGET = "budget"
    """Turns that ran beside this one have used up the day's tokens."""
    NO_VISION = "no_vision"
    REGION = "region"
    """The provider does not serve the country that the call came from."""


class Failure(Frozen):
    kind: FailureKind
    host: str = ""
    model: str = ""
    detail: str = ""
    """The provider's own words, shortened, with no secret in them."""
    usage: Usage = Usage()
    """What the failed call still cost."""
    served: tuple[str, ...] = ()
    """Where the model was not found, the nearest names that the provider lists."""
    cut_to: int = 0
    """Where the server cut the prompt and answered all the same, the tokens that it kept."""
    transient: bool = False
    """It may pass by itself, although it has outlasted the client's retries."""


class ModelError(RuntimeError):
    """A model failed and there is no result at all."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


class Abilities(Frozen):
    """What a model can do. The defaults hold for one that has no `abilities` attribute."""

    images: bool = False
    tools: bool = True
    tools_bar_reasoning: bool = False
    """It does not reason in a call that offers tools."""
    schemas: bool = True
    """It takes a reply's shape as a schema, and not only from the prompt."""
    small: bool = False
    """It is too weak to be trusted with reading a request or rating a text."""
    serial: bool = False
    """It answers one call at a time."""


class Model(Protocol):
    """It may also have `abilities`, which `abilities_of` reads."""

    @property
    def name(self) -> str: ...

    async def complete(self, request: Request) -> Completion | Failure:
        """Answer once. Retries happen inside, and a failure is returned, never raised."""
        ...


def abilities_of(model: Model) -> Abilities:
    declared = getattr(model, "abilities", None)
    return declared if isinstance(declared, Abilities) else Abilities()


Wrapper = Callable[[Model, Request], Awaitable[Completion | Failure]]
"""Answers a request in a model's place, usually by passing it on to that model."""


@dataclass(frozen=True)
class WrappedModel:
    """Has the name and the abilities of `model`, but its requests go through `wrapper`."""

    model: Model
    wrapper: Wrapper

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def abilities(self) -> Abilities:
        return abilities_of(self.model)

    async def complete(self, request: Request) -> Completion | Failure:
        return await self.wrapper(self.model, request)


class Transcript(Frozen):
    text: str
    """Empty if nothing was said."""
    usage: Usage = Usage(calls=1)


class Transcriber(Protocol):
    @property
    def name(self) -> str: ...

    async def transcribe(self, audio: bytes, filename: str) -> Transcript | Failure:
        """The name's ending tells the format. A failure is returned, never raised."""
        ...
