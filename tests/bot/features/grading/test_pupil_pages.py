import re

import pytest

from bot.catalogue import Words
from bot.features.grading.marks import Mark, Paper
from bot.features.grading.pupil_pages import pupil_page
from loop.checks import Typo
from loop.records import Status, Verdict

THEIR = "# Teh shops\n\nTheir shop is over their by teh mill.\nTehran has their like."


def page_of(text, quote, correction):
    typos = [Typo(quote=quote, correction=correction)]
    judged = Verdict(status=Status.SATISFIED, judged=True, typos=typos)
    return pupil_page(Words("en"), Mark(Paper(), text, judged=judged)).decode()


@pytest.mark.parametrize(
    ("text", "quote", "correction", "marked"),
    [
        (THEIR, "over their by", "over there by", ["is over [their|there] by"]),
        (THEIR, "by teh", "by the", [">[Teh|the] shops</h3>", "by [teh|the] mill"]),
        ("我在家，下次在来。", "在来", "再来", ["下次[在来|再来]。"]),
        ("Où est le café ou tu vas ? Un caféou.", "ou", "où", ["café [ou|où] tu"]),
    ],
)
def test_a_typo_is_marked_only_where_it_is_surely_wrong(text, quote, correction, marked):
    page = page_of(text, quote, correction)
    shown, count = re.subn(r'<mark class="fault">(.*?)</mark><ins>(.*?)</ins>', r"[\1|\2]", page)
    assert count == len(marked)
    assert all(each in shown for each in marked)


def test_a_real_word_whose_place_is_unknown_is_listed_and_not_marked():
    page = page_of(THEIR, "their", "there")
    assert "Look at each “their” in your text: at least one should be “there”." in page
    assert "<mark" not in page and "is marked" not in page
