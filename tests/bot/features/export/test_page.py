import base64
import hashlib
from dataclasses import dataclass
from html.parser import HTMLParser

import pytest

from bot.catalogue import LANGUAGES, Words
from bot.features.export.page import export_page
from loop.checks import Typo, measure, parse_checks, run_checks
from loop.model.base import Failure
from loop.records import Injection, Limit, Repair, Status, Verdict
from loop.rubric.model import ASKED, Cap, Criterion, Deduction, Dimension, Level, Rubric
from tests.bot.features.export.samples import graded, judged, rated, rubric_of, turn


@dataclass
class Element:
    tag: str
    attributes: dict
    text: str = ""


class Page(HTMLParser):
    def __init__(self, *entries, language="en"):
        super().__init__()
        self.elements, self.open = [], []
        self.feed(export_page(entries, Words(language)).encode().decode())
        assert not self.open
        self.text = " ".join(self.texts("body")[0].split())

    def handle_starttag(self, tag, attrs):
        self.elements.append(Element(tag, dict(attrs)))
        if tag not in ("meta", "br"):
            self.open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        for element in self.open:
            element.text += data

    def texts(self, name):
        """Of the elements with this tag or class."""
        return [
            element.text
            for element in self.elements
            if name in (element.tag, *element.attributes.get("class", "").split())
        ]

    @property
    def marked(self):
        """The highlights of a page with one entry, after the three of its legend."""
        return self.texts("mark")[3:]

    def values(self, attribute):
        return [e.attributes[attribute] for e in self.elements if attribute in e.attributes]


def everywhere(text):
    """Entries with the text in every field that a user or a model can fill."""
    checks = parse_checks([{"kind": "contains", "text": text + "!"}])
    level = Level(name=text, description=text, low=0, high=9)
    criterion = Criterion(id=text, name=text, description=text, restates=text, levels=[level])
    rubric = Rubric(
        name=text,
        total=9,
        dimensions=[Dimension(name=text, description=text, points=9, criteria=[criterion] * 2)],
        deductions=[Deduction(name=text, field=text, deduct=1)],
        caps=[Cap(name=text, field=text, below=5, max_score=1)],
        checks=checks,
    )
    verdict = judged(
        rated(text, "C", evidence=[text], reasoning=text, gap=text).model_copy(
            update={"rating": text}
        ),
        rubric=rubric,
        metadata={text: 1},
        faults=run_checks(checks, ""),
        typos=[Typo(quote=text, correction=f"x{text}x")],
        impossible=text,
        failure=Failure(kind="provider", host=text, model=text, detail=text),
    )
    first = {
        "draft": text,
        "verdict": verdict,
        "repairs": [Repair(line=1, before=text, after="字")],
        "tools_used": [text],
        "injections": [Injection(source=text, content=text)],
    }
    asked = turn(first, {"draft": "字"}, request=f"{text}\n{text}", rubric=rubric)
    return (
        asked.model_copy(update={"writer_model": text, "judge_model": text}),
        graded(text, verdict, rubric, name=text, assignment=text),
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "text", ['</title></div><script>x("&amp;")</script>', "\" onclick='x' y=\"", "{{ 7*7 }} {0}"]
)
def test_what_users_and_models_write_stays_text(text, language):
    def structure(page):
        return [(element.tag, *element.attributes) for element in page.elements]

    page = Page(*everywhere(text), language=language)
    assert structure(page) == structure(Page(*everywhere("plain"), language=language))
    assert page.texts("draft") == [text, "字", text]
    assert Page(everywhere(text)[1]).texts("title") == [text]


def test_the_page_loads_nothing_and_its_policy_allows_only_its_own_style():
    page = Page(*everywhere("https://example.org/a.png"))
    (style,) = page.texts("style")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}'" in page.values("content")[0]
    assert "url(" not in style and "@import" not in style
    assert not page.values("src") and not page.values("style") and not page.texts("script")
    assert {f"#{name}" for name in page.values("id")} >= set(page.values("href")) > set()
    assert len(set(page.values("id"))) == len(page.values("id"))


def test_broken_characters_do_not_break_the_file():
    assert Page(turn({"draft": "a\0b\ud83d"})).texts("draft") == ["a\ufffdb\ufffd"]


def test_evidence_is_highlighted_in_a_draft_that_is_otherwise_untouched():
    draft = "  The Tide goes out,\n\n    and leaves one shell"
    verdict = judged(
        rated("Imagery", "A", evidence=["the tide goes", "not in the draft"]),
        rated("Sound", "C", evidence=["goes out and leaves"]),
    )
    page = Page(turn({"draft": draft, "verdict": verdict}))
    assert page.texts("draft") == [draft]
    assert page.marked == ["The Tide ", "goes", " out,\n\n    and leaves"]
    assert page.values("data-number") == ["1", "2"]


def test_a_verse_fault_is_marked_on_its_own_character_and_not_on_another_like_it():
    draft = "登楼\n\n白日依山尽，黄河入海流。\n欲穷千里目，更上一层山。"
    faults = run_checks(parse_checks([{"kind": "form", "name": "五绝"}]), draft)
    verdict = judged(faults=[f for f in faults if f.line == 4 and f.kind == "rhyme"], form="五绝")
    assert '一层<mark class="fault">山</mark>' in export_page(
        [turn({"draft": draft, "verdict": verdict})], Words()
    )


def test_a_graded_text_marks_its_typos_and_says_how_it_was_counted():
    text = "We recieve bees."
    verdict = judged(typos=[Typo(quote="recieve", correction="receive")])
    page = Page(graded(text, verdict.model_copy(update={"metadata": measure(text)})))
    assert page.marked == ["recieve"]
    assert f"Length: 3. {Words()('counted.words')}" in page.text


def test_a_turn_shows_each_round_with_its_gaps_changes_repairs_and_injections():
    weak = judged(rated("Imagery", "C", gap="Name the bird.", reasoning="It is vague."))
    second = {
        "draft": "a heron waits",
        "repairs": [Repair(line=2, before="秋风起", after="西风起")],
        "injections": [Injection(source="memory", content="Likes herons.")],
    }
    page = Page(turn({"draft": "a bird waits", "verdict": weak}, second))
    first, best = page.texts("round")
    assert "Name the bird." in first and "It is vague." in first
    assert "Likes herons." in best
    assert page.texts("best") == [best]
    assert (page.texts("del"), page.texts("ins")) == (["bird", "秋"], ["heron", "西"])
    assert page.texts("td")[1:7] == ["C", "–", "0", "0", "70", "100"]
    assert all(fact in page.text for fact in ("2026-03-14 09:30 UTC", "quill-1", "gavel-2"))


def test_a_draft_sent_back_by_code_shows_its_fault_and_no_score():
    (fault,) = run_checks(parse_checks([{"kind": "count", "unit": "words", "max": 1}]), "two words")
    verdict = Verdict(status=Status.NEEDS_REVISION, faults=[fault])
    page = Page(turn({"draft": "two words", "verdict": verdict}))
    assert Words().fault(fault) in page.texts("faults")[0]
    assert not page.texts("arithmetic")


def test_the_arithmetic_shows_every_step_to_the_final_score():
    rubric = rubric_of(
        {"Ideas": 40, "Style": 20},
        deductions=[
            Deduction(name="Typos", field="typo_count", deduct=1, per=1),
            Deduction(name="Late", field="days_late", deduct=5),
        ],
        caps=[Cap(name="Too short", field="word_count", below=400, max_score=36)],
    )
    metadata = {"typo_count": 2, "word_count": 90}
    verdict = judged(rated("Ideas", "B"), rubric=rubric, metadata=metadata)
    table = " ".join(Page(graded("text", verdict, rubric)).texts("arithmetic")[0].split())
    for step in ("40 × 75% = 30", "60 × 83.33% = 50", "−2", "Not applied", "≤ 36", "36 / 60"):
        assert step in table


def test_a_graded_text_passes_or_fails_only_where_its_rubric_has_a_pass_mark():
    unmarked = rubric_of({"Ideas": 10})
    assert not Page(graded("text", judged(rubric=unmarked), unmarked)).texts("satisfied")
    assert Page(graded("text", judged())).texts("satisfied")


def test_the_built_in_criterion_is_named_in_the_readers_language():
    criterion = Criterion(id=ASKED, name="for models", description="for models", must_pass=True)
    rubric = Rubric(dimensions=[Dimension(name="for models", criteria=[criterion])])
    rating = rated(ASKED, "A").model_copy(update={"name": "for models"})
    entry = turn({"draft": "你好", "verdict": judged(rating, rubric=rubric)}, rubric=rubric)
    assert "for models" not in Page(entry, language="zh").text


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_ending_has_words_of_its_own_even_without_a_draft(language):
    endings = [turn(status=status) for status in Status if status is not Status.MAX_ROUNDS]
    early = [limit for limit in Limit if limit is not Limit.ROUNDS]
    endings += [turn(status=Status.MAX_ROUNDS, limit=limit) for limit in early]
    headers = Page(*endings, language=language).texts("header")
    assert len(set(headers)) == len(endings)


def test_an_empty_session_says_so():
    assert "nothing to export" in Page().text
