"""One way to script a model, served in-process here and over HTTP by `model_server`.

    model = ScriptedModel(writer=["first", "second"], verdict=[verdict("C", gap="flat"), verdict()])

Each purpose (`writer`, or a schema's name: `verdict`, `repair`, `rubric`, `brief`, `choice`) has a
list of entries, used in order; the last one repeats. A lone entry needs no list, and a positional
one serves every purpose that has none. An unscripted brief or choice says nothing, so the wording
or the score decides. An entry is:

    "text"                      plain text
    {...}                       JSON
    Reply(...), calls(...)      a cut-off reply, set usage, tool calls
    Fail("key")                 a failure of that kind
    Slow(0.5, entry)            the entry, after that many seconds
    Gate(entry)                 the entry, once the test calls `release()`
    verdict(...)                a valid verdict for whatever schema was sent
    lambda asked: entry         any of these, chosen by the request
"""

import asyncio
import json
import re
import threading
from collections import Counter
from concurrent.futures import Future
from dataclasses import dataclass, field

from loop.model.base import Completion, Failure, FailureKind, Message, ToolCall, Usage
from loop.model.messages import arrange, estimate_tokens, tokens_in
from loop.model.thinking import without_thinking

WAIT_SECONDS = 30


@dataclass(frozen=True)
class Asked:
    """A request as the model saw it: its messages are already arranged."""

    purpose: str
    messages: tuple[Message, ...]
    schema: dict | None = None
    tools: tuple[str, ...] = ()
    model: str = ""
    request: object = None
    """In-process only: the `Request` as the caller made it."""
    body: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    """Over HTTP only, like `body`; the names are in lower case."""

    @property
    def text(self):
        return "\n\n".join(message.content for message in self.messages)

    @property
    def last(self):
        return self.messages[-1].content


@dataclass(frozen=True)
class Reply:
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    cut_off: bool = False
    tokens: tuple[int, int] | None = None
    """Prompt and completion tokens; estimated if not given."""

    def usage(self, asked):
        read, written = self.tokens or (tokens_in(asked.messages), estimate_tokens(self.content))
        return Usage(calls=1, prompt_tokens=read, completion_tokens=written)


@dataclass(frozen=True)
class Fail:
    """Over HTTP, this is what a provider sends for that kind, so the client may retry it."""

    kind: str = "provider"
    detail: str = ""


@dataclass(frozen=True)
class Slow:
    seconds: float
    entry: object


class Gate:
    """Holds every request that reaches it until `release()`. Safe across threads."""

    def __init__(self, entry):
        self.entry = entry
        self.arrivals = 0
        self.opened = Future()
        self.opened.set_running_or_notify_cancel()  # so that a cancelled waiter cannot cancel it
        self._changed = threading.Condition()

    def arrive(self):
        with self._changed:
            self.arrivals += 1
            self._changed.notify_all()

    def wait_until_reached(self, count=1, timeout=WAIT_SECONDS):
        with self._changed:
            arrived = self._changed.wait_for(lambda: self.arrivals >= count, timeout)
        assert arrived, f"{self.arrivals} of {count} requests reached the gate"

    async def reached(self, count=1, timeout=WAIT_SECONDS):  # noqa: ASYNC109
        await asyncio.to_thread(self.wait_until_reached, count, timeout)

    def release(self):
        with self._changed:
            if not self.opened.done():
                self.opened.set_result(None)


def calls(name, /, **arguments):
    """A reply that calls one tool."""
    call = ToolCall(id=f"call_{name}", name=name, arguments=json.dumps(arguments))
    return Reply(tool_calls=(call,))


def verdict(rating="A", gap="", *, impossible="", typos=(), claims=(), **by_id):
    """A valid judge's reply to whatever verdict schema is sent.

    `by_id` gives a criterion another rating, or a dict of fields, or None to leave it out. Where a
    rubric has its own levels, A to D stand for its first, second, third and last. `gap` goes to
    the criteria rated below the best level, or to all if there are none.
    """

    def build(asked):
        root = asked.schema
        assert root, "verdict() needs a request with a schema"
        shapes = _properties(root["properties"]["criteria"], root)
        assert set(by_id) <= set(shapes), f"{sorted(by_id)} are not all among {list(shapes)}"
        rated, short = {}, []
        for key, shape in shapes.items():
            given = by_id.get(key, {})
            if given is not None:
                given = {"rating": given} if isinstance(given, str) else given
                rated[key], best = _rate(_properties(shape, root), {"rating": rating} | given)
                short += [] if best else [key]
        for key in short or rated:
            rated[key]["gap"] = rated[key]["gap"] or gap
        reply = {"criteria": rated, "impossible": impossible}
        reply = {"claims": list(claims)} | reply if claims else reply
        return reply | {"typos": list(typos)} if "typos" in root["properties"] else reply

    return build


def brief(intent, form="", **fields):
    return {"intent": intent, "form": form} | fields


def prefers(words):
    """A judge's choice of the line or the draft that holds these words."""

    def build(asked):
        if "best" in asked.schema["properties"]:
            drafts = re.findall(r'<draft label="(.)">(.*?)</draft>', asked.last, re.S)
            best = next(label for label, text in drafts if words in text)
            return {"reasoning": f"It has {words}.", "best": best}
        lists = re.findall(r'<choices key="(\d+)">(.*?)</choices>', asked.last, re.S)
        found = {key: re.search(rf"\((\d+)\) .*{words}", text) for key, text in lists}
        return {key: {"reasoning": "", "best": each[1]} for key, each in found.items() if each}

    return build


def _properties(shape, root):
    def resolved(node):
        return root["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    return {name: resolved(node) for name, node in resolved(shape)["properties"].items()}


def _rate(fields, given):
    levels, rating = fields["rating"]["enum"], given["rating"]
    if rating not in levels and rating in ("A", "B", "C", "D"):
        rating = levels[-1 if rating == "D" else min("ABC".index(rating), len(levels) - 1)]
    rated = {"evidence": [], "reasoning": "Scripted.", "rating": rating, "gap": ""}
    if points := fields.get("points"):
        # Over HTTP the client has moved the bounds to the last line of the description.
        bounds = (
            points if "maximum" in points else json.loads(points["description"].split("\n")[-1])
        )
        fall = levels.index(rating) / max(len(levels) - 1, 1) if rating in levels else 0
        rated["points"] = bounds["maximum"] - fall * (bounds["maximum"] - bounds["minimum"])
    return rated | given | {"rating": rating}, rating == levels[0]


class Script:
    """Hands out entries and records requests."""

    def __init__(self, default=None, /, **by_purpose):
        self.requests = []
        self._entries = {}
        self._used = Counter()
        self._lock = threading.Lock()
        self.script(default, **{"brief": {}, "choice": {}, "summary": {}, "typed": {}} | by_purpose)

    def script(self, default=None, /, **by_purpose):
        """Replace the entries of the purposes named, and start them from the top."""
        with self._lock:
            for purpose, entries in ({"*": default} | by_purpose).items():
                if entries is not None:
                    self._entries[purpose] = entries if isinstance(entries, list) else [entries]
                    self._used[purpose] = 0

    def asked(self, purpose):
        return [asked for asked in self.requests if asked.purpose == purpose]

    @property
    def purposes(self):
        return [asked.purpose for asked in self.requests]

    @property
    def beside_the_brief(self):
        """The purposes of the other calls. Over HTTP, the brief races with the writer."""
        return [purpose for purpose in self.purposes if purpose != "brief"]

    def steps(self, asked):
        """Yield each `Slow` and `Gate` to wait for, and last of all the answer."""
        with self._lock:
            self.requests.append(asked)
            purpose = asked.purpose if asked.purpose in self._entries else "*"
            entries = self._entries.get(purpose)
            assert entries, f"nothing is scripted for {asked.purpose!r}"
            entry = entries[min(self._used[purpose], len(entries) - 1)]
            self._used[purpose] += 1
        while callable(entry) or isinstance(entry, Slow | Gate):
            if callable(entry):
                entry = entry(asked)
            else:
                yield entry
                entry = entry.entry
        if isinstance(entry, dict | list):
            entry = json.dumps(entry, ensure_ascii=False)
        yield Reply(entry) if isinstance(entry, str) else entry


class ScriptedModel(Script):
    def __init__(self, default=None, /, *, name="scripted", **by_purpose):
        super().__init__(default, **by_purpose)
        self.name = name

    async def complete(self, request):
        asked = Asked(
            purpose=request.shape.name if request.shape else "writer",
            messages=arrange(request.messages),
            schema=request.shape.definition if request.shape else None,
            tools=tuple(tool.name for tool in request.tools),
            model=self.name,
            request=request,
        )
        for step in self.steps(asked):
            if isinstance(step, Slow):
                await asyncio.sleep(step.seconds)
            elif isinstance(step, Gate):
                step.arrive()
                await asyncio.wrap_future(step.opened)
        if isinstance(step, Fail):
            return self._failure(step.kind, step.detail, Usage(calls=1))
        content = without_thinking(step.content)
        if not content and not step.tool_calls:
            kind = FailureKind.OUT_OF_TOKENS if step.cut_off else FailureKind.EMPTY
            return self._failure(kind, "", step.usage(asked))
        message = Message(role="assistant", content=content, tool_calls=step.tool_calls)
        return Completion(message=message, usage=step.usage(asked), cut_off=step.cut_off)

    def _failure(self, kind, detail, usage):
        return Failure(kind=kind, host="models.test", model=self.name, detail=detail, usage=usage)
