"""Redraft's loop, with the library's defaults."""

import asyncio
from typing import Any

from benchmarks.peers.contenders.serving import JUDGE, KEY, ROUNDS, WRITER, Job, Show, serve
from loop import Loop, OpenAIModel


def build(url: str, **options: Any) -> Job:
    writer, judge = (OpenAIModel(name, base_url=url, api_key=KEY) for name in (WRITER, JUDGE))
    loop, runner = Loop(writer, judge, rounds=ROUNDS, **options), asyncio.Runner()

    def job(request: str, show: Show | None) -> tuple[str, str]:
        outcome = runner.run(loop.run(request, on_text=show))
        return outcome.reply, outcome.status

    return job


if __name__ == "__main__":
    serve(build)
