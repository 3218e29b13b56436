"""A scripted OpenAI-compatible server on loopback, as strict as the strictest provider.

    with ModelServer(writer=["a draft"], verdict=[verdict()]) as server:
        model = OpenAIModel("scripted", base_url=server.url)    # or a process with server.env

It takes the entries of `scripted`, and three more: `Http` for any response, `HangUp`, and
`Streamed`. It speaks Chat Completions and the Responses API, streams when asked to, and has one
more purpose, `transcription`.
"""

import json
import re
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from loop.model.base import Image, Message, ToolCall
from tests.fakes import model_server_responses as responses
from tests.fakes.scripted import Asked, Fail, Gate, Reply, Script, Slow

_STRICT_KEYWORDS = {
    *("type", "properties", "required", "additionalProperties", "items", "enum", "const"),
    *("anyOf", "$ref", "$defs", "description", "title"),
}
_AUDIO_FORMATS = ("flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "wav", "webm")
_BOUNDS = {
    *("minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
}


@dataclass(frozen=True)
class Http:
    status: int = 200
    body: object = ""
    """Text is sent as HTML, an iterator as a stream of events, and anything else as JSON."""
    headers: dict = field(default_factory=dict)


class HangUp:
    """Closes the connection without a response."""


class Streamed:
    """A reply in these pieces: each a text, a `Gate` or `Slow` around one, or a `HangUp`."""

    def __init__(self, *pieces):
        self.pieces = pieces


def error(status, message, code=None, headers=None):
    return Http(status, {"error": {"message": message, "code": code}}, headers or {})


NO_VISION = error(400, "messages[0]: unknown variant `image_url`, expected `text`")


def completion(content, finish_reason="stop", usage=None, **message):
    """A 200 with exactly these fields in its message."""
    choice = {"index": 0, "message": {"role": "assistant", "content": content} | message}
    choice |= {"finish_reason": finish_reason} if finish_reason else {}
    body = {"id": "scripted", "object": "chat.completion", "created": 0, "choices": [choice]}
    return Http(200, body | ({"usage": usage} if usage else {}))


def events(*chunks, end="data: [DONE]\n\n"):
    body = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + end
    return Http(200, body, {"Content-Type": "text/event-stream"})


def delta(usage=None, **fields):
    return {"choices": [{"delta": fields}], "usage": usage}


def strict_schema_faults(schema, *, allow_bounds=True):
    """Why a strict provider would refuse a schema. Our client takes bounds out before it sends."""
    allowed = _STRICT_KEYWORDS | _BOUNDS if allow_bounds else _STRICT_KEYWORDS
    root = [] if schema.get("type") == "object" else ["$: the root must be an object"]
    return root + list(_schema_faults(schema, "$", allowed))


def _schema_faults(node, path, allowed):
    yield from (f"{path}: {key!r} is not permitted" for key in sorted(node.keys() - allowed))
    if not node.keys() & {"type", "anyOf", "$ref"}:
        yield f"{path}: 'type' is missing"
    if "" in node.get("enum", ()):
        yield f"{path}: 'enum' cannot hold an empty string"
    if "$ref" in node and len(node) > 1:
        yield f"{path}: '$ref' cannot have other keywords"
    if node.get("type") == "object":
        if node.get("additionalProperties") is not False:
            yield f"{path}: 'additionalProperties' must be false"
        if sorted(node.get("required", [])) != sorted(node.get("properties", {})):
            yield f"{path}: 'required' must list every property"
    if node.get("type") == "array" and "items" not in node:
        yield f"{path}: 'items' is missing"
    children = [*node.get("properties", {}).items(), *node.get("$defs", {}).items()]
    children += enumerate(node.get("anyOf", []))
    children += [("items", node["items"])] if "items" in node else []
    for name, child in children:
        yield from _schema_faults(child, f"{path}.{name}", allowed)


def sequence_faults(messages):
    """Why a strict provider would refuse these `Message`s."""
    may_follow = {
        None: ("system", "user"),
        "system": ("user",),
        "user": ("assistant",),
        "assistant": ("user",),
        "tool": ("assistant",),
    }
    faults, previous, unanswered = [], None, []
    for index, message in enumerate(messages):
        if message.role not in (("tool",) if unanswered else may_follow[previous]):
            faults.append(f"{index}: {message.role} cannot follow {previous}")
        elif unanswered and message.tool_call_id != unanswered.pop(0):
            faults.append(f"{index}: this result answers no call")
        if not message.content.strip() and not message.tool_calls and message.role != "tool":
            faults.append(f"{index}: the message is empty")
        unanswered += [call.id for call in message.tool_calls]
        previous = message.role
    if unanswered or previous not in ("user", "tool"):
        faults.append("the last message must be the user's, or the last of the results")
    return faults


class ModelServer(Script):
    """With `api_key`, any other key gets a 401. `refused` lists what strictness turned away."""

    def __init__(self, default=None, /, *, models=("scripted",), api_key=None, **by_purpose):
        super().__init__(default, **by_purpose)
        self.models = models
        """The names that /models lists, or an `Http` for it to answer with."""
        self.owned_by = "system"
        self.loaded = []
        """What Ollama's /api/ps lists."""
        self.api_key = api_key
        self.paths = ["/v1/chat/completions", "/v1/responses"]
        self.refused = []
        self.connections = 0
        self._closing = Future()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.host = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.host}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def env(self):
        """The settings that point Redraft at this server."""
        return {
            "OPENAI_BASE_URL": self.url,
            "OPENAI_API_KEY": self.api_key or "sk-scripted",
            "REDRAFT_WRITER_MODEL": "scripted",
        }

    def close(self):
        if not self._closing.done():
            self._closing.set_result(None)
            self._http.shutdown()
            self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def respond(self, path, headers, body):
        if self._closing.done():
            return HangUp()
        key = headers.get("authorization", "").removeprefix("Bearer ")
        if self.api_key and key != self.api_key:
            return error(401, f"Incorrect API key provided: {key}.", "invalid_api_key")
        path = path.partition("?")[0]
        if path == "/v1/models":
            if isinstance(self.models, Http):
                return self.models
            listed = [{"id": name, "owned_by": self.owned_by} for name in self.models]
            return Http(200, {"object": "list", "data": listed})
        if path == "/api/ps":
            return Http(200, {"models": self.loaded})
        if path == "/v1/audio/transcriptions":
            return self._transcribe(headers, body)
        if path not in self.paths:
            return Http(404, "404 page not found")
        asked = _read(json.loads(body), headers)
        if faults := _request_faults(asked, self.owned_by == "llamacpp"):
            self.refused += faults
            return error(400, "; ".join(faults))
        return self._answer(asked)

    def _answer(self, asked):
        for step in self.steps(asked):
            self._wait(step)
        if isinstance(step, Fail):
            return _failure(step)
        if isinstance(step, Reply):
            return _reply(step, asked, re.findall(r"\s*\S{1,8}|\s+", step.content))
        if isinstance(step, Streamed):
            whole = Reply(
                "".join(
                    getattr(each, "entry", each)
                    for each in step.pieces
                    if not isinstance(each, HangUp)
                )
            )
            return _reply(whole, asked, map(self._piece, step.pieces))
        return step

    def _wait(self, step):
        if isinstance(step, Slow):
            wait([self._closing], step.seconds)
        elif isinstance(step, Gate):
            step.arrive()
            wait([step.opened, self._closing], return_when=FIRST_COMPLETED)

    def _piece(self, piece):
        if isinstance(piece, HangUp):
            raise ConnectionError("The script hangs up.")
        self._wait(piece)
        return getattr(piece, "entry", piece)

    def _transcribe(self, headers, body):
        form = message_from_bytes(
            f"Content-Type: {headers['content-type']}\r\n\r\n".encode() + body
        )
        parts = {
            part.get_param("name", header="content-disposition"): part
            for part in form.get_payload()
        }
        file, model = parts["file"], parts["model"].get_payload()
        if file.get_filename().rpartition(".")[2] not in _AUDIO_FORMATS:
            return error(400, f"Unsupported file format {file.get_filename().rpartition('.')[2]}")
        sent = {"filename": file.get_filename(), "audio": file.get_payload(decode=True)}
        return self._answer(Asked("transcription", (), model=model, body=sent, headers=headers))


def _as_chat(body):
    return responses.as_chat(body) if "input" in body else body


def _content(content):
    if not isinstance(content, list):
        return {"content": content or ""}
    urls = [part["image_url"]["url"] for part in content if part["type"] == "image_url"]
    found = [re.fullmatch(r"data:(image/\w+);base64,(.+)", url) for url in urls]
    return {
        "content": "".join(part["text"] for part in content if part["type"] == "text"),
        "images": [Image(media_type=each[1], data=each[2]) for each in found],
    }


def _read(sent, headers):
    body = _as_chat(sent)
    shape = body.get("response_format", {}).get("json_schema", {})
    messages = tuple(
        Message(
            role=message["role"],
            **_content(message.get("content")),
            tool_call_id=message.get("tool_call_id", ""),
            tool_calls=tuple(
                ToolCall(id=call["id"], **call["function"])
                for call in message.get("tool_calls", ())
            ),
        )
        for message in body["messages"]
    )
    return Asked(
        purpose=shape.get("name", "writer"),
        messages=messages,
        schema=shape.get("schema"),
        tools=tuple(tool["function"]["name"] for tool in body.get("tools", ())),
        model=body["model"],
        body=sent,
        headers=headers,
    )


def _request_faults(asked, allow_bounds):
    faults = sequence_faults(asked.messages)
    wanted = _as_chat(asked.body).get("response_format", {})
    if wanted.get("json_schema", {}).get("strict"):
        found = strict_schema_faults(asked.schema, allow_bounds=allow_bounds)
        faults += [f"Invalid schema for response_format: {fault}" for fault in found]
    if wanted.get("type") == "json_object" and "json" not in asked.text.lower():
        faults.append("'messages' must contain the word 'json'")
    return faults


def _reply(reply, asked, pieces):
    """The pieces of its text come when they are due."""
    if asked.purpose == "transcription":
        return Http(200, {"text": reply.content})
    if not asked.body.get("stream"):
        list(pieces)
    if "input" in asked.body:
        whole = responses.response(reply, asked)
        return Http(200, responses.events(whole, pieces) if asked.body.get("stream") else whole)
    whole = _chat_reply(reply, asked)
    return Http(200, _chunks(whole.body, asked, pieces)) if asked.body.get("stream") else whole


def _chunks(whole, asked, pieces):
    [choice] = whole["choices"]
    yield {"choices": [{"delta": {"role": "assistant", "content": ""}}]}
    yield from ({"choices": [{"delta": {"content": piece}}]} for piece in pieces)
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        yield {"choices": [{"delta": {"tool_calls": [call | {"index": index}]}}]}
    yield {"choices": [{"delta": {}, "finish_reason": choice["finish_reason"]}]}
    if asked.body.get("stream_options", {}).get("include_usage"):
        yield {"choices": [], "usage": whole["usage"]}
    yield "[DONE]"


def _chat_reply(reply, asked):
    usage = reply.usage(asked).model_dump(exclude={"calls"})
    if not reply.tool_calls:
        return completion(reply.content, "length" if reply.cut_off else "stop", usage)
    tool_calls = [
        {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
        | c.extra
        for c in reply.tool_calls
    ]
    return completion(reply.content or None, "tool_calls", usage, tool_calls=tool_calls)


def _failure(fail):
    def refusal(status, message, code=None):
        # Retry-After: 0 lets a real client use up its retries without waiting.
        return error(status, fail.detail or message, code, {"Retry-After": "0"})

    return {
        "key": refusal(401, "Incorrect API key provided.", "invalid_api_key"),
        "quota": refusal(429, "You exceeded your current quota.", "insufficient_quota"),
        "rate_limit": refusal(429, "Rate limit reached.", "rate_limit_exceeded"),
        "no_such_model": refusal(404, "The model does not exist.", "model_not_found"),
        "context": refusal(400, "Too many tokens.", "context_length_exceeded"),
        "timeout": refusal(408, "The request timed out."),
        "provider": refusal(500, "The server had an error."),
        "unreachable": HangUp(),
        "no_vision": NO_VISION,
        "region": refusal(403, "Country, region, or territory not supported"),
        "filtered": completion(None, "content_filter"),
        "refused": completion(None, refusal=fail.detail or "I can't help with that."),
        "empty": completion(""),
        "out_of_tokens": completion("", "length"),
    }[fail.kind]


class _Server(ThreadingHTTPServer):
    request_queue_size = 2048


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # headers and body leave in one packet

    def handle(self):
        self.server.owner.connections += 1
        try:
            super().handle()
        except ConnectionError:  # the client was cancelled or killed, as tests do on purpose
            self.close_connection = True

    def finish(self):
        with suppress(ConnectionError):  # what could not be sent is still in the buffer
            super().finish()

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            raise ConnectionError("The client went away in the middle of its request.")
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            response = self.server.owner.respond(self.path, headers, body)
        except Exception as fault:
            traceback.print_exc()
            response = error(418, f"The test's script failed: {fault!r}")
        if isinstance(response, HangUp):
            self.close_connection = True
            return
        if isinstance(response.body, Iterator):
            self._stream(response.body)
            return
        is_text = isinstance(response.body, str)
        content = (response.body if is_text else json.dumps(response.body)).encode()
        self.send_response(response.status)
        kind = {"Content-Type": "text/html" if is_text else "application/json"}
        for name, value in (kind | {"Content-Length": len(content)} | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def _stream(self, events):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in events:
            data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
            chunk = f"data: {data}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            self.wfile.flush()
        self.wfile.write(b"0\r\n\r\n")

    do_GET = do_HEAD = do_POST

    def log_message(self, *arguments):
        pass
