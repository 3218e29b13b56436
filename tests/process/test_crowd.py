from tests.bot.essays import RUBRIC, UNTITLED
from tests.fakes.bot_api_chat import BOT, person
from tests.fakes.model_server import Streamed
from tests.fakes.scripted import Gate, verdict
from tests.process.watching import eventually, sql


def test_a_group_is_answered_while_its_class_is_marked_and_its_teacher_types(api, model):
    judging, teacher, to_bot = Gate(verdict()), person(71), f"@{BOT['username']}"
    model.script(
        verdict=lambda asked: judging if UNTITLED in asked.text else verdict(),
        typed={"kind": "other"},
    )
    group = api.group(user=teacher, admins=[teacher["id"]])
    group.ask(f"/rubric {RUBRIC}", "now the chat’s rubric")
    group.ask("/grade", "Grading is on")
    for number in range(3):
        group.upload(f"{number}.txt", UNTITLED.encode(), caption=to_bot)
    judging.wait_until_reached(3)
    group.say(f"{to_bot} Question 1: who did best?")
    group.ask(f"{to_bot} Question 2", "Answer 2", user=person(72))
    assert not model.asked("typed")
    judging.release()
    eventually(lambda: sum(text.startswith("Answer") for text in group.texts) == 2)
    # A reply overtakes the marks that are still to be sent.
    eventually(lambda: sum("/50" in text for text in group.texts) == 3)
    assert [text[:5] for text in group.texts if "/50" in text] == ["0.txt", "1.txt", "2.txt"]


def test_a_draft_that_is_stopped_is_charged_for_what_it_had_written(own):
    own.model.script(writer=Streamed("word " * 8000, Gate("end")))
    own.process().start()
    chat = own.api.private()
    chat.say("Question 1")
    chat.wait_for("word word", previews=True)
    chat.ask("/cancel", "Stopped")
    eventually(lambda: (sql(own.file, "SELECT sum(tokens) FROM spending")[0][0] or 0) > 10_000, 20)
