"""dspy: `Refine`, with a judge as its reward."""

import asyncio

import dspy

from benchmarks.peers.contenders.serving import JUDGE, KEY, ROUNDS, WRITER, Job, Show, serve

PASS_MARK = 80


def build(url: str) -> Job:
    writer, judge = (
        dspy.LM(f"openai/{name}", api_base=url, api_key=KEY, model_type="chat", cache=False)
        for name in (WRITER, JUDGE)
    )
    dspy.configure(lm=writer)
    rate = dspy.Predict("request, poem -> score: float")
    rate.set_lm(judge)

    def reward(inputs: dict[str, str], prediction: dspy.Prediction) -> float:
        return rate(request=inputs["request"], poem=prediction.poem).score

    async def stream(request: str, show: Show) -> dspy.Prediction:
        # Raw chunks: a `StreamListener` hears nothing of the copies that `Refine` runs.
        async for value in streaming(request=request):
            if not isinstance(value, dspy.Prediction | dspy.streaming.StatusMessage):
                show(value.choices[0].delta.content or "")
        return value

    def job(request: str, show: Show | None) -> tuple[str, str]:
        best = runner.run(stream(request, show)) if show else refine(request=request)
        return best.poem if best else "", ""

    refine = dspy.Refine(dspy.Predict("request -> poem"), ROUNDS, reward, PASS_MARK)
    streaming, runner = dspy.streamify(refine), asyncio.Runner()
    return job


if __name__ == "__main__":
    serve(build)
