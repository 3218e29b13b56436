import asyncio

import pytest

from loop import Loop
from loop.checks.kinds import Count
from loop.plan import Situation, guess_plan
from loop.plan.fallback import guess
from loop.rubric.model import PLAIN, form_of, is_plain
from tests.fakes.scripted import ScriptedModel
from tests.loop.samples import CI_REQUEST, HAIKU, JUEJU, NOTE_REQUEST, flat_rubric

MINE = flat_rubric(60, 40, name="mine")


def route(request, **situation):
    return asyncio.run(guess_plan(Situation(request, **situation), Loop(ScriptedModel())))


def kind(chosen):
    return "plain" if is_plain(chosen.rubric) else chosen.rubric.origin


@pytest.mark.parametrize(
    ("request_text", "expected"),
    [
        ("Hello!", "plain"),
        ("What is a sonnet?", "plain"),
        ("Give me 3 reasons, 50% shorter", "plain"),
        ("How do I write a cover letter?", "plain"),
        ("Write a Python script that renames files", "plain"),
        ("作文怎么写才能得高分？", "plain"),
        ("今天天气怎么样", "plain"),
        (NOTE_REQUEST, "code"),
        (CI_REQUEST, "code"),
        ("Write a haiku about rain", "built_in"),
        ("Write a poem about rain", "built_in"),
        ("填一首《蝶恋花》，写春归", "built_in"),
        ("Write an email to my landlord about the heater", "plain"),
        ("Which is a mammal?\nA) a cat\nB) a gnat\nC) a bee\nD) a flea\nE) a sprat", "plain"),
    ],
)
def test_a_request_is_routed_by_its_wording(request_text, expected):
    assert kind(route(request_text)) == expected


@pytest.mark.parametrize(
    ("request_text", "kept"),
    [
        ("Make it shorter", True),
        ("Could you change the last line?", True),
        ("再悲伤一点", True),
        ("下片改一下", True),
        ("Thanks, that's lovely!", False),
        ("谢谢，写得真好", False),
        ("What does the second line mean?", False),
        ("Translate it into English", False),
        ("这首词是什么意思", False),
        ("I had a long day", False),
        ("I feel better today", False),
        ("今天太累了", False),
        ("Write a shorter haiku about snow", False),
    ],
)
def test_a_follow_up_keeps_the_rubric_and_small_talk_does_not(request_text, kept):
    assert (route(request_text, previous=MINE).rubric.name == "mine") is kept


@pytest.mark.parametrize(
    ("request_text", "applies"),
    [
        ("The first snow", True),
        ("写一写秋天", True),
        ("hi", False),
        ("Who wrote Emma?", False),
        (NOTE_REQUEST, False),
    ],
)
def test_the_chats_rubric_spares_small_talk_and_yields_to_a_pasted_one(request_text, applies):
    assert (route(request_text, standing=MINE).rubric.name == "mine") is applies


def test_a_follow_up_keeps_the_form_unless_it_names_another():
    haiku = route("Write a haiku about rain").rubric
    assert form_of(route("rewrite the poem, sadder", previous=haiku).rubric) == "haiku"
    assert form_of(route("Rewrite it as a limerick", previous=haiku).rubric) == "limerick"


@pytest.mark.parametrize(
    ("request_text", "name"),
    [
        ("Write a haiku about rain", "Haiku"),
        ("Write a tanka about rain", "Tanka"),
    ],
)
def test_a_form_gets_the_rubric_that_describes_it(request_text, name):
    assert route(request_text).rubric.name == name


def test_a_follow_up_about_length_lifts_the_old_limit():
    previous = PLAIN.model_copy(update={"checks": (Count(unit="words", max=20),)})
    assert route("make it funnier", previous=previous).rubric.checks == previous.checks
    assert route("make it longer", previous=previous).rubric.checks == ()
    changed = route("Try again in at most 40 words", previous=previous).rubric
    assert changed.checks == (Count(unit="words", max=40),)


@pytest.mark.parametrize(
    ("request_text", "most"),
    [
        ("Greet me in at most 5 words.", 5),
        ("Describe a harbour in under 40 words.", 39),
        ("She pitched the idea in at most 5 words.", None),
        ("Implement the parser in at most 20 lines.", None),
    ],
)
def test_a_limit_on_a_plain_order_is_a_check_with_no_model_call(request_text, most):
    assert [check.max for check in route(request_text).rubric.checks] == ([most] if most else [])


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        (f"Write a haiku like this\n{HAIKU}", "write"),
        (f"步韵一首：{JUEJU}", "write"),
        (f"七绝·写怀\n{JUEJU}", "chat"),
        (f"试着写一首七绝，帮我看看\n{JUEJU}", "chat"),
    ],
)
def test_a_pasted_poem_is_no_request_for_one_unless_an_order_opens_the_message(message, intent):
    assert guess(message, None, None, ()).intent == intent
