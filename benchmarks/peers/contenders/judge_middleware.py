"""agent-framework: `AgentLoopMiddleware.with_judge`, with a session."""

import asyncio

from agent_framework import Agent, AgentLoopMiddleware
from agent_framework.openai import OpenAIChatCompletionClient

from benchmarks.peers.contenders.serving import JUDGE, KEY, ROUNDS, WRITER, Job, Show, serve


def build(url: str) -> Job:
    writer, judge = (
        OpenAIChatCompletionClient(model=name, base_url=url, api_key=KEY)
        for name in (WRITER, JUDGE)
    )
    # One more, since the last iteration that it allows goes unjudged.
    judging = AgentLoopMiddleware.with_judge(judge, max_iterations=ROUNDS + 1)
    agent, runner = Agent(client=writer, middleware=[judging]), asyncio.Runner()

    async def run(request: str, show: Show | None) -> tuple[str, str]:
        if show:
            updates = agent.run(request, session=agent.create_session(), stream=True)
            async for update in updates:
                show(update.text)
            response = await updates.get_final_response()
        else:
            response = await agent.run(request, session=agent.create_session())
        return response.messages[-1].text, ""

    return lambda request, show: runner.run(run(request, show))


if __name__ == "__main__":
    serve(build)
