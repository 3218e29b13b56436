"""deepagents: `RubricMiddleware` on LangChain's `create_agent`."""

from deepagents.middleware.rubric import RubricMiddleware
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from benchmarks.peers.contenders.serving import JUDGE, KEY, ROUNDS, WRITER, Job, Show, serve

# Its grader is shown the request, so the rubric in full would be sent twice.
RUBRIC = "The poem passes by the rubric in the request."


def build(url: str) -> Job:
    writer, judge = (ChatOpenAI(model=name, base_url=url, api_key=KEY) for name in (WRITER, JUDGE))
    evaluations: list[dict[str, str]] = []
    judging = RubricMiddleware(model=judge, max_iterations=ROUNDS, on_evaluation=evaluations.append)
    agent = create_agent(model=writer, middleware=[judging])

    def job(request: str, show: Show | None) -> tuple[str, str]:
        evaluations.clear()
        given = {"messages": [("user", request)], "rubric": RUBRIC}
        if show:
            for mode, value in agent.stream(given, stream_mode=["messages", "values"]):
                if mode == "messages":
                    show(value[0].text)
                else:
                    state = value
        else:
            state = agent.invoke(given)
        return state["messages"][-1].text, evaluations[-1]["result"]

    return job


if __name__ == "__main__":
    serve(build)
