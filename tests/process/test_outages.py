from tests.fakes.process import QUICK_PACE
from tests.fakes.scripted import Fail, brief, verdict
from tests.process.watching import answers, echo

QUICK = QUICK_PACE | {"bot.core.outages.PAUSE_SECONDS": 0.1}


def test_turns_wait_out_a_models_outage_through_a_kill_and_can_be_stopped(own):
    own.model.script(writer=Fail(), verdict=Fail(), brief=Fail())
    patient, impatient = own.api.private(), own.api.private()
    settings = {"constants": QUICK, "REDRAFT_MAX_CONCURRENT_CALLS": 4}
    bot = own.process(**settings).start()
    impatient.say("Question 2")
    patient.ask("Question 1", "unavailable")
    impatient.press(impatient.wait_for("unavailable"), "Stop")
    impatient.wait_for("Stopped")
    bot.kill()
    own.model.script(writer=echo, verdict=verdict(), brief=brief("chat"))
    bot.start()
    patient.wait_for("Answer 1")
    assert (answers(patient), answers(impatient)) == (["Answer 1"], [])
