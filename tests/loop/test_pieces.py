"""What a piece keeps from turn to turn, and which of its parts are checked."""

import pytest

from loop import Loop, Source, Status
from loop.records import Arrival
from tests.fakes.scripted import ScriptedModel, brief, verdict
from tests.loop.samples import HAIKU, JUEJU

LEASE = Source(name="lease.txt", text="The rent is 900 a month.", arrival=Arrival.EARLIER)
LETTER = "Dear Sam,\n\nThe rent is 900.\n\nThanks."
NOTES = (
    "\n\n— Translation —\nNobody is at the wild ford, and the water runs by itself. One lamp"
    " shakes its shadow as the lone boat goes down. The sound of the pole startles the egrets, "
    "and they fly into the reeds and will not settle."
)


def scripted(*readings, **script):
    return ScriptedModel(**{"verdict": verdict(), "repair": {}} | script, brief=list(readings))


@pytest.mark.parametrize(
    ("message", "reading"),
    [
        ("That rating is unfair", brief("object", disputed=["asked"])),
        ("End with: Yours ever.", brief("revise", lines=[3], dictated="Yours ever.")),
    ],
)
async def test_a_piece_that_is_judged_without_a_writer_keeps_its_sources(message, reading):
    model = scripted(brief("write", slight=True, sources=[1]), reading, writer=LETTER)
    first = await Loop(model).run("Write to Sam about the rent", sources=[LEASE])
    second = await Loop(model).run(message, sources=[LEASE], piece=first.piece)
    assert [LEASE.text in each.text for each in model.asked("verdict")] == [True, True]
    assert (second.piece.number, second.piece.current.sources) == (2, (1,))


async def test_an_objection_is_heard_without_the_claims_being_listed_again():
    model = scripted(
        brief("write", slight=True), brief("object", disputed=["asked"]), writer=LETTER
    )
    first = await Loop(model).run("Write to Sam about the rent")
    await Loop(model).run("That rating is unfair", piece=first.piece)
    assert ["claims" in each.schema["properties"] for each in model.asked("verdict")] == [
        True,
        False,
    ]


async def test_a_draft_that_is_taken_back_keeps_the_pieces_sources():
    model = scripted(
        brief("write", slight=True, sources=[1]), brief("restore", draft=1), writer=LETTER
    )
    piece = (await Loop(model).run("Write to Sam about the rent", sources=[LEASE])).piece
    lost = piece.current.model_copy(update={"text": "Sam, it is 900."})
    piece = piece.model_copy(update={"drafts": (lost,)})
    taken = (await Loop(model).run("The other draft", sources=[LEASE], piece=piece)).piece.current
    assert (taken.text, taken.sources) == (lost.text, (1,))


async def test_a_kept_fault_outlasts_a_rubric_that_the_prosecutor_reads():
    long = HAIKU.replace("Cold rain on the roof", "Cold rain is on the tin roof")
    model = scripted(
        brief("write", "haiku"),
        brief("keep"),
        brief("revise", rubric="given"),
        writer=[long, long.replace("old dog", "grey cat")],
        rubric={"criteria": [{"name": "Surprise"}]},
    )
    piece = None
    for message in ("Write a haiku", "I mean it so", "Redo it. I only care about surprise."):
        outcome = await Loop(model, rounds=1).run(message, piece=piece)
        piece = outcome.piece
    assert outcome.rubric.criteria[0].name == "Surprise"
    assert (outcome.status, len(outcome.best.verdict.kept_faults)) == (Status.SATISFIED, 1)


async def test_a_translation_does_not_put_its_poem_in_the_wrong_language():
    model = scripted(brief("write", "七绝", language="Chinese"), writer=JUEJU + NOTES)
    outcome = await Loop(model, rounds=1).run("Write a 七绝 on a night ferry, and translate it")
    assert (outcome.status, outcome.best.verdict.faults) == (Status.SATISFIED, ())


async def test_the_judge_is_not_told_that_code_checked_a_limit_on_the_notes():
    quote = "notes of at most 3 words"
    limit = {"quote": quote, "kind": "count", "unit": "words", "max": 3, "part": "Notes"}
    model = scripted(
        brief("write", "haiku", limits=[limit]), writer=f"{HAIKU}\n\nNotes: it was a wet week."
    )
    await Loop(model, rounds=1).run(f"Write a haiku, with {quote}")
    assert "\nmet: " not in model.asked("verdict")[0].last
