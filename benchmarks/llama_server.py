"""A small model on llama.cpp's server, asked as the embedded one is: same sampling and grammar.

The server caches prompts, and can batch jobs or use a GPU.
"""

from loop.model.attempt import completion_of
from loop.model.base import Completion, Failure, Request
from loop.model.completions import PATH, read
from loop.model.connection import Connection
from loop.model.embedded import decoding
from loop.model.endpoint import find_endpoint
from loop.model.errors import FailedAttempt
from loop.model.messages import arrange, without_tool_roles

_SECONDS = 3600


class LlamaServer:
    def __init__(self, name: str, url: str) -> None:
        self.name, self._endpoint = name, find_endpoint(url, "none")
        self._connection = Connection(self._endpoint)

    async def complete(self, request: Request) -> Completion | Failure:
        messages = arrange(without_tool_roles(request.messages))
        body = decoding(request) | {
            "model": self.name,
            "messages": [{"role": each.role, "content": each.content} for each in messages],
            "min_p": 0,
        }
        if request.shape:
            body["json_schema"] = request.shape.definition
        text = await self._connection.post(PATH, body, _SECONDS, on_event=lambda _: None)
        raw = text if isinstance(text, FailedAttempt) else read(text)
        answer = (
            raw
            if isinstance(raw, FailedAttempt)
            else completion_of(raw, request, raw.usage(messages))
        )
        if isinstance(answer, FailedAttempt):
            return answer.as_failure(self._endpoint.host, self.name, answer.message)
        return answer
