# ruff: noqa: E501
import random

import pytest

from prosody import Aspect, check
from tests.prosody.poems import QUATRAIN, SONNET, VILLANELLE, marks

WALL = """Something there is that doesn't love a wall,
That sends the frozen-ground-swell under it,
And spills the upper boulders in the sun;
And makes gaps even two can pass abreast."""
GRACE = """Amazing grace! How sweet the sound
That saved a wretch like me!
I once was lost, but now am found;
Was blind, but now I see."""
MARINER = """The ship was cheered, the harbour cleared,
Merrily did we drop
Below the kirk, below the hill,
Below the lighthouse top."""
POPE = """A little learning is a dangerous thing;
Drink deep, or taste not the Pierian spring:
There shallow draughts intoxicate the brain,
And drinking largely sobers us again."""
TERCETS = """The harbour lights go out along the quay,
And gulls have settled on the fishing boats.
A bell is calling somewhere out at sea.

The men go home in salt and heavy coats,
And leave the nets to dry against the wall,
The taste of morning sharp within their throats.

I stay to watch the tide begin to fall."""
TRIOLET = """The kettle sings at break of day,
And I am slow to leave my bed.
The sky outside is cold and grey;
The kettle sings at break of day.
It has a single thing to say,
And will not rest till it is said.
The kettle sings at break of day,
And I am slow to leave my bed."""
TIGER = """Tiger, tiger, burning bright
In the forests of the night,
Once upon a winter morning,
Sudden thunder gave a warning."""
_LINES = [f"I count {word} by the door" for word in ("stones", "leaves", "nails", "birds")]
_LINES += [f"We lost our {word} in spring" for word in ("keys", "horses", "letters", "names")]
PANTOUM = "\n".join(_LINES[n] for n in (0, 4, 1, 5, 4, 2, 5, 6, 2, 1, 6, 0))
GHAZAL = "\n\n".join(
    f"{first}\nAnd nobody is {word} tonight"
    for first, word in zip(
        ["The lamps are all burning tonight", *_LINES[:4]],
        ("turning", "learning", "yearning", "earning", "returning"),
        strict=True,
    )
)
_ENDS = dict(zip("123456", ("rain", "house", "child", "stove", "book", "tears"), strict=True))
SESTINA = "\n".join(
    f"She thinks about the {_ENDS[n]}" for n in "123456615243364125532614451362246531"
)
SESTINA += "\nThe rain is on the house\nThe child is by the stove\nThe book is wet with tears"


@pytest.mark.parametrize(
    ("form", "text", "old", "new", "code"),
    [
        ("blank verse", WALL, "in the sun", "all about the frozen sunny field", "syllables"),
        ("iambic pentameter", WALL, " under it", "", "syllables"),
        ("common metre", GRACE, "I see", "I know", "off_rhyme"),
        ("ballad", MARINER, "lighthouse top", "lighthouse wall", "off_rhyme"),
        ("heroic couplets", POPE, "the brain", "the mind", "off_rhyme"),
        ("couplets", POPE, "\nAnd drinking largely sobers us again.", "", "line_count"),
        ("terza rima", TERCETS, "to fall", "to turn", "off_rhyme"),
        ("triolet", TRIOLET, "grey;\nThe kettle sings at break of", "grey;\nI wish that it were", "refrain"),
        ("trochaic tetrameter", TIGER, "Sudden thunder gave a", "A", "syllables"),
        ("pantoum", PANTOUM, "spring\nWe lost our keys in spring", "spring\nNothing came back", "refrain"),
        ("ghazal", GHAZAL, "yearning tonight", "yearning today", "end_word"),
        ("sestina", SESTINA, "The book is wet", "The page is wet", "missing_word"),
        ("cinquain", "Listen\nWith faint dry sound\nLike steps of passing ghosts\nThe leaves, frost-crisp'd, break from the trees\nAnd fall", "And fall", "Fall", "syllables"),
        ("clerihew", "Sir Humphry Davy\nAbominated gravy.\nHe lived in the odium\nOf having discovered sodium.", "gravy", "soup", "off_rhyme"),
        ("rhyming poem", GRACE, "found;\nWas blind, but now I see", "here;\nWas blind, but now I know", "off_rhyme"),
        ("rhymed 2x2", POPE.replace("spring:\n", "spring:\n\n"), "\n\n", "\n", "stanza_count"),
    ],
)  # fmt: skip
def test_a_sound_poem_passes_and_a_spoilt_one_is_faulted(form, text, old, new, code):
    assert check(text, form).faults == ()
    assert {fault.code for fault in check(text.replace(old, new), form).faults} == {code}


def test_rhyme_is_a_fault_where_there_must_be_none():
    assert {fault.code for fault in check(POPE, "blank verse").faults} == {"unwanted_rhyme"}
    assert {fault.code for fault in check(SONNET, "unrhymed sonnet").faults} == {"unwanted_rhyme"}


def test_a_poem_with_no_rhyme_is_no_rhyming_poem():
    text = "We lift the table\ntogether, slowly,\nthrough the narrow door."
    assert not check(text, "rhyming poem").passed


def test_a_metre_can_be_laid_over_any_form():
    assert Aspect.METRE not in check(VILLANELLE, "villanelle").shares
    assert check(QUATRAIN, "ABAB iambic dimeter").passed
    assert check(QUATRAIN, "ABAB iambic pentameter").shares[Aspect.METRE] == 0
    assert check(SONNET, "sonnet 8").shares[Aspect.METRE] < 0.3


@pytest.mark.parametrize("seed", range(3))
def test_a_sonnet_with_its_words_shuffled_has_lost_its_metre(seed):
    rng = random.Random(seed)
    rows = [row.split() for row in SONNET.splitlines()]
    text = "\n".join(" ".join(rng.sample(row[:-1], len(row) - 1) + row[-1:]) for row in rows)
    assert "stress" in {fault.code for fault in check(text, "sonnet").faults}


def test_ten_syllables_in_another_beat_are_no_pentameter():
    assert not check("Happily, merrily, over the hill\n" * 6, "iambic pentameter").passed
    assert not check(TIGER, "iambic tetrameter").passed


def test_an_anapaest_in_a_sound_poem_is_only_advice():
    text = WALL + "\nNow, in the ward, they lie on top of the sheet,"
    report = check(text, "blank verse")
    assert report.passed and [line for _, line, _ in marks(report.advice)][-1] == 5


def test_a_limerick_needs_its_beat():
    text = (
        "The committee reviewed the plan\nBudget questions then began\nNobody agreed\n"
        "Minutes were decreed\nAdjournment followed, said Stan"
    )
    assert {fault.kind for fault in check(text, "limerick").faults} == {"metre"}


def test_a_text_in_no_form_still_has_its_stresses():
    report = check(WALL)
    assert report.form is None and report.lines[2].heard == "x/x/x/xxx/"


def test_a_plain_sonnet_may_have_a_scheme_of_its_own_but_not_mere_couplets():
    rows = SONNET.splitlines()
    own = "\n".join(rows[n] for n in (0, 2, 1, 4, 3, 6, 5, 7, 8, 9, 11, 12, 10, 13))
    couplets = "\n".join(rows[n] for n in (0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 13))
    assert check(own, "sonnet").passed and not check(own, "shakespearean sonnet").passed
    assert not check(couplets, "sonnet").passed
