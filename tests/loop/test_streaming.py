import asyncio

from loop import Loop, OpenAIModel
from tests.fakes.model_server import ModelServer, Streamed
from tests.fakes.scripted import Fail, Gate, ScriptedModel, brief, calls, verdict
from tests.loop.samples import HAIKU


def speaking(*so_far, then=None):
    def answer(asked):
        for text in so_far:
            asked.request.on_text(text)
        return then or so_far[-1]

    return answer


async def watch(model, request="Say something.", **options):
    seen = []
    outcome = await Loop(model, **options).run(request, on_text=seen.append)
    return seen, outcome


async def test_the_callback_gets_the_draft_so_far_and_never_the_verdict():
    with ModelServer(writer=Streamed("Cold ", "rain", " falls"), verdict=verdict()) as server:
        model = OpenAIModel("scripted", base_url=server.url, api_key="")
        seen, outcome = await watch(model)
        await model.aclose()
    assert [text.strip() for text in seen] == ["Cold", "Cold rain", "Cold rain falls"]
    assert outcome.reply == "Cold rain falls"


async def test_the_marker_of_an_aside_is_never_seen():
    writer = speaking("[as", "[aside]", "[aside] Which", "[aside] Which river?")
    seen, _ = await watch(ScriptedModel(writer=writer, verdict=verdict()))
    assert seen == ["Which", "Which river?"]


async def test_words_before_a_tool_call_are_withdrawn():
    def look_up():
        """Looks it up."""
        return "Found."

    writer = [speaking("Let me see", then=calls("look_up")), speaking("Lima.")]
    seen, _ = await watch(ScriptedModel(writer=writer, verdict=verdict()), tools=[look_up])
    assert seen == ["Let me see", "", "Lima."]


async def test_of_three_drafts_at_once_one_is_followed_and_another_if_it_fails():
    held = [Gate(Fail("provider")), Gate("Two."), Gate("Three.")]
    model = ScriptedModel(writer=held, verdict=verdict())
    seen, withdrawn = [], asyncio.Event()

    def on_text(text):
        seen.append(text)
        if not text:
            withdrawn.set()

    loop = Loop(model, effort="best")
    turn = asyncio.create_task(loop.run("Describe a harbour.", on_text=on_text))
    for gate in held:
        await gate.reached()
    first, second, third = (asked.request.on_text for asked in model.asked("writer"))
    first("On"), second("Tw"), first("One"), third("Th")
    assert seen == ["On", "One"]
    held[0].release()
    await withdrawn.wait()
    third("Thr"), second("Two")
    assert seen[2:] == ["", "Thr"]
    held[1].release(), held[2].release()
    await turn


async def test_a_draft_that_was_begun_on_a_wrong_guess_is_withdrawn():
    reading = Gate(brief("write", "haiku"))

    def guessed(asked):
        asked.request.on_text("Rain is")
        reading.release()
        return Gate("Rain is wet.")

    model = ScriptedModel(brief=reading, writer=[guessed, speaking(HAIKU)], verdict=verdict())
    seen, _ = await watch(model, "Rain, please, the way Bashō would.", brief=True)
    assert seen == ["Rain is", "", HAIKU]
