import signal

import pytest

from tests.fakes.process import QUICK_PACE
from tests.fakes.scripted import Gate, verdict
from tests.process.watching import answers, echo

pytestmark = [
    pytest.mark.postgres,
    pytest.mark.parametrize("database_url", ["postgres"], indirect=True),
]


def test_a_silent_workers_turns_are_taken_over_and_it_adds_no_answer_when_it_wakes(
    database_url, own
):
    gate = Gate(verdict())
    own.model.script(verdict=gate)
    seldom = QUICK_PACE | {"storage.database.Database.look_seconds": 1}
    receiver = own.process(DATABASE_URL=database_url, constants=seldom)
    first, second = (
        own.process(
            "worker", DATABASE_URL=database_url, TELEGRAM_BOT_TOKEN=None, OPENAI_API_KEY=key
        )
        for key in ("sk-first", "sk-second")
    )
    # So the receiver knows of the worker, and does not fill its slots with every turn.
    first.start()
    receiver.start()

    chats = []
    while not any("sk-first" in each.headers["authorization"] for each in own.model.requests):
        assert len(chats) < 40, "the worker never takes a turn"
        chats.append(own.api.private())
        chats[-1].say(f"Question {len(chats)}")
        gate.wait_until_reached(len(chats))
    second.start()
    first.child.send_signal(signal.SIGSTOP)  # As when its machine is cut off: it does not exit.
    gate.release()
    for number, chat in enumerate(chats, 1):
        chat.wait_for(f"Answer {number}")
    assert len(own.model.asked("writer")) == len(chats)

    first.child.send_signal(signal.SIGCONT)
    chats[-1].ask("Question 99", "Answer 99")
    assert answers(chats[-1]) == [f"Answer {len(chats)}", "Answer 99"]
    assert [process.stop(timeout=10) for process in (first, second, receiver)] == [0, 0, 0]


def test_a_worker_takes_over_the_receivers_turn_and_cancel_reaches_it_there(database_url, own):
    gate, chat = Gate(echo), own.api.private()
    own.model.script(writer=[gate, echo])
    settings = {"DATABASE_URL": database_url, "REDRAFT_MAX_CONCURRENT_CALLS": 1}
    receiver = own.process(**settings).start()
    chat.say("Question 1")
    chat.ask("Question 2", "Waiting")
    gate.wait_until_reached()

    held = Gate(echo)
    own.model.script(writer=[held, echo])
    receiver.kill()
    worker = own.process("worker", **settings).start()
    held.wait_until_reached()
    receiver.start()
    chat.ask("/cancel", "Stopped")
    chat.wait_for("Answer 2")
    receiver.kill()
    assert worker.stop(timeout=10) == 0
    assert answers(chat) == ["Answer 2"]
