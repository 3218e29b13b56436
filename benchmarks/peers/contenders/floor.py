"""The least that does the job: the `openai` SDK in a loop, with no checks and no recovery."""

import asyncio
import json
from typing import Any

from openai import AsyncOpenAI

from benchmarks.peers.contenders.serving import JUDGE, KEY, ROUNDS, WRITER, Job, Show, serve

INSTRUCTIONS = "Say whether the draft meets the request, and what it still lacks."
SCHEMA = {
    "type": "object",
    "properties": {"answered": {"type": "boolean"}, "reasoning": {"type": "string"}},
    "required": ["answered", "reasoning"],
    "additionalProperties": False,
}
SHAPE = {"type": "json_schema", "json_schema": {"name": "judged", "strict": True, "schema": SCHEMA}}


def build(url: str) -> Job:
    client, runner = AsyncOpenAI(base_url=url, api_key=KEY), asyncio.Runner()

    async def send(model: str, messages: list[tuple[str, str]], **options: object) -> Any:
        sent = [{"role": role, "content": content} for role, content in messages]
        return await client.chat.completions.create(model=model, messages=sent, **options)

    async def ask(model: str, messages: list[tuple[str, str]], **options: object) -> str:
        return (await send(model, messages, **options)).choices[0].message.content

    async def stream(messages: list[tuple[str, str]], show: Show) -> str:
        pieces = []
        async for chunk in await send(WRITER, messages, stream=True):
            if chunk.choices and (piece := chunk.choices[0].delta.content):
                pieces.append(piece)
                show(piece)
        return "".join(pieces)

    async def run(request: str, show: Show | None) -> tuple[str, str]:
        conversation = [("user", request)]
        for _ in range(ROUNDS):
            draft = await (stream(conversation, show) if show else ask(WRITER, conversation))
            case = [("system", INSTRUCTIONS), ("user", f"{request}\n\n{draft}")]
            verdict = json.loads(await ask(JUDGE, case, response_format=SHAPE))
            if verdict["answered"]:
                break
            conversation += [("assistant", draft), ("user", verdict["reasoning"])]
        return draft, ""

    return lambda request, show: runner.run(run(request, show))


if __name__ == "__main__":
    serve(build)
