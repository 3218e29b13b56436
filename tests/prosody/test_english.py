import pytest

from prosody import Aspect, check
from prosody.english.syllables import words
from tests.prosody.poems import HAIKU, LIMERICK, QUATRAIN, SONNET, TOWER, VILLANELLE, marks

TANKA = HAIKU + "\nI set out a second cup\nand listen to the wet street"
FORMS = {
    "haiku": HAIKU,
    "tanka": TANKA,
    "limerick": LIMERICK,
    "sonnet": SONNET,
    "villanelle": VILLANELLE,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_sound_poem_passes_and_is_recognised(form):
    assert check(FORMS[form], form).faults == ()
    assert check(FORMS[form]).form == form


def test_a_miscounted_line_shows_each_words_count():
    report = check(HAIKU.replace("Cold", "Bitter"), "haiku")
    (fault,) = report.faults
    assert (fault.kind, fault.line) == ("metre", 1)
    assert fault.values == {
        "expected": 5,
        "found": 6,
        "words": "Bitter(2) rain(1) on(1) the(1) roof(1)",
    }
    assert report.shares[Aspect.METRE] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("word", "counts"),
    [
        ("fire", {1, 2}),
        ("flower", {2}),
        ("every", {2, 3}),
        ("whispering", {3}),
        ("moonlit", {2}),
        ("snowmelt", {2}),
        ("unhurriedly", {4}),
        ("colours", {2}),
        ("dimm’d", {1}),
        ("o'er", {1}),
        ("heav'n", {1}),
        ("café", {2}),
        ("rain-soaked", {2}),
        ("at 21", {4}),
        ("glorptastic", {3}),
        ("rustling", {2, 3}),
        ("crackling", {2, 3}),
        ("cling", {1}),
        ("fiery", {2, 3}),
        ("comfortable", {3, 4}),
        ("AI", {2}),
        ("TV", {2}),
        ("API", {2, 3}),
        ("the UN", {2, 3}),
        ("at $5", {4}),
        ("at 3%", {4}),
        ("at 1,000", {4}),
        ("noösphere", {3}),
        ("shushed", {1}),
        ("bleared", {1}),
        ("unravished", {3}),
        ("meagre", {2}),
        ("sepulchre", {3}),
        ("poesy", {3}),
    ],
)
def test_a_word_has_the_syllables_a_reader_gives_it(word, counts):
    reports = {n: check(f"{word}\nrain", f"{n}-1") for n in range(1, 7)}
    passing = {n for n, report in reports.items() if report.passed}
    if guesses := [each.values["syllables"] for each in reports[1].advice if each.text.isalpha()]:
        # A guess is the likeliest count, and others may pass too.
        assert guesses[0] in counts and counts <= passing != set(reports)
    else:
        assert passing == counts


@pytest.mark.parametrize(
    ("pair", "verdict"),
    [
        ("night bright", "full"),
        ("fire higher", "full"),
        ("ocean motion", "full"),
        ("dawn gone", "full"),
        ("love move", "near"),
        ("time mine", "near"),
        ("sea memory", "near"),
        ("Quaker Jamaica", "near"),
        ("guest feast", "near"),
        ("stone frown", "near"),
        ("night day", "off"),
        ("cat bit", "off"),
        ("morning singing", "off"),
        ("river water", "off"),
        ("night night", "off"),
    ],
)
def test_rhymes_are_full_near_or_off(pair, verdict):
    report = check(pair.replace(" ", "\n"), "AA")
    assert ("off" if report.faults else "near" if report.advice else "full") == verdict


def test_the_odd_rhyme_is_blamed_and_an_offered_word_mends_it():
    text = LIMERICK.replace("Peru", "Japan")
    report = check(text, "limerick")
    assert marks(report.faults) == [("off_rhyme", 1, "Japan")]
    word = report.lines[0].need.rhyme_words[0]
    assert check(text.replace("Japan", word), "limerick").passed


def test_a_sonnet_of_the_wrong_kind_or_length_fails():
    assert {fault.kind for fault in check(SONNET, "Petrarchan sonnet").faults} == {"rhyme"}
    assert marks(check(SONNET.rpartition("\n")[0], "sonnet").faults) == [("line_count", None, "")]


def test_stress_is_only_advice():
    report = check(SONNET.replace("the darling buds of May", "gentle blossoms of May"), "sonnet")
    assert report.passed and ("stress", 3, "gentle") in marks(report.advice)


def test_a_villanelle_must_bring_back_its_refrains():
    head, _, _ = VILLANELLE.rpartition("\n")
    report = check(head + "\nAnd nothing matters any more", "villanelle")
    assert [(fault.code, fault.line) for fault in report.faults] == [("refrain", 19)]


@pytest.mark.parametrize(
    ("form", "passes"),
    [
        ("ABAB", True),
        ("a-b-a-b", True),
        ("ABCB", True),
        ("AABB", False),
        ("ABAB CDCD", False),
        ("4-4-4-4", True),
        ("ABAB 4", True),
        ("ABAB 8-6-8-6", False),
        ("acrostic:tttw", True),
        ("acrostic:RAIN", False),
        ("ABAB acrostic:TTTW", True),
        ("free verse", True),
    ],
)
def test_a_users_own_pattern_is_checked(form, passes):
    report = check(QUATRAIN, form)
    assert report.form and report.passed is passes
    assert check(QUATRAIN, report.form) == report


def test_one_stanzas_scheme_holds_for_each_stanza():
    second = "\n\nThe door is shut\nThe road is wide\nThe hay is cut\nThe moon is cold"
    assert marks(check(QUATRAIN + second, "ABAB").faults) == [("off_rhyme", 8, "cold")]


@pytest.mark.parametrize(
    ("text", "form"),
    [("**R**ain falls\n**A**ll day", "2-2 acrostic:RA"), ("**春**风\n**秋**雨", "acrostic:春秋")],
)
def test_a_bold_initial_stays_whole_inside_its_line(text, form):
    report = check(text, form)
    assert report.passed and [line.text for line in report.lines] == text.split("\n")


def test_own_patterns_hold_for_chinese_too():
    assert check(TOWER, "ABCB 5").passed
    assert marks(check(TOWER, "五绝 acrostic:白黄欲上").faults) == [("acrostic", 4, "更")]


def test_the_words_of_a_line_are_remembered_and_those_of_a_paragraph_are_not():
    line, paragraph = "The boats come home at dusk", "The boats come home at dusk. " * 100
    assert words(line) is words(line)
    assert words(paragraph) is not words(paragraph)
    assert [word.key for word in words(paragraph)] == [word.key for word in words(line)] * 100
