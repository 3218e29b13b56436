import pytest

from loop.checks import run_checks
from loop.checks.kinds import Language
from loop.text.language_names import ENGLISH_NAMES
from loop.text.languages import language_code, language_name

ENGLISH = "The boats come home at dusk, and the gulls follow them all the way into the harbour."
FRENCH = "Les bateaux rentrent au crépuscule, et les mouettes les suivent jusque dans le port."
ASSAMESE = "মই আজি ৰাতিপুৱা বজাৰলৈ গৈছিলোঁ আৰু তাৰ পৰা বহুত শাক পাচলি কিনি আনিলোঁ।"
TAGALOG = "Umuuwi ang mga bangka sa dapithapon, at sinusundan sila ng mga ibon hanggang sa daungan."


def found_instead(language, text):
    return [fault.values["found"] for fault in run_checks([Language(language=language)], text)]


def test_each_of_the_released_languages_is_known_by_its_code_and_its_name():
    assert len(ENGLISH_NAMES) == 159
    for code in ENGLISH_NAMES:
        assert language_code(code) == language_code(language_name(code)) == code


@pytest.mark.parametrize(
    ("name", "code"),
    [("Laothian", "lo"), ("Scots Gaelic", "gd"), ("iw", "he"), ("zh-Hant", "zh"), ("nn", "no")],
)
def test_old_spellings_and_codes_still_name_their_language(name, code):
    assert language_code(name) == code


def test_a_language_that_cannot_be_detected_is_not_taken_for_its_neighbour():
    assert found_instead("English", ASSAMESE) == ["Bengali"]
    assert found_instead("Assamese", ASSAMESE) == []


def test_a_language_for_which_the_detector_has_another_code_is_recognised():
    assert found_instead("English", TAGALOG) == ["Tagalog"]
    assert found_instead("Tagalog", TAGALOG) == []


def test_a_bilingual_text_passes_as_either_language():
    both = f"{FRENCH} {FRENCH}\n{ENGLISH}"
    assert found_instead("English", both) == found_instead("French", both) == []
    assert found_instead("English", f"{FRENCH} " * 9 + ENGLISH) == ["French"]


def test_a_line_of_old_english_verse_is_not_foreign():
    assert found_instead("English", "Thou art more lovely and more temperate, my love") == []
