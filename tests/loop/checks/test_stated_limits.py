import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop.checks.kinds import Contains, Count, Edge, Json, Language, Title
from loop.checks.reading import as_check, stated_limits


def words(low, high):
    return Count(unit="words", min=low, max=high)


def exactly(number, unit):
    return Count(unit=unit, min=number, max=number)


@pytest.mark.parametrize(
    ("request_text", "limit"),
    [
        ("at most 50 words", words(None, 50)),
        ("Summarise Hamlet in twenty-five words or fewer", words(None, 25)),
        ("Explain tides in at most 50 words.", words(None, 50)),
        ("Describe Paris (50 words max)", words(None, 50)),
        ("Why is the sky blue? Keep it under 50 words.", words(None, 49)),
        ("Write a toast. It must not exceed 1,200 words.", words(None, 1200)),
        ("Write a review, 100–150 words", words(100, 150)),
        (
            "Write three tweets. Be kind. Your whole reply must be at most 90 words.",
            words(None, 90),
        ),
        ("What is DNS in 30 words or less?", words(None, 30)),
        ("Describe the sea in three words", exactly(3, "words")),
        ("Write a tweet about tea, max 280 characters", Count(unit="characters", max=280)),
        ("Can you explain supply and demand in two sentences?", exactly(2, "sentences")),
        ("字数不少于８００字。", words(800, None)),
        ("不少于800字，中心明确", words(800, None)),
        ("写一篇报告，不超过1万字", words(None, 10000)),
        ("写一篇关于春天的作文，一千五百字以上", words(1500, None)),
        ("介绍一下杭州，200字以内", words(None, 200)),
        ("写一封信，300到500字", words(300, 500)),
        ("写一封信，不少于300字，不要超过500字", words(300, 500)),
    ],
)
def test_an_unmistakable_limit_becomes_a_check(request_text, limit):
    assert stated_limits(request_text) == (limit,)


@pytest.mark.parametrize(
    "request_text",
    [
        "summarise this 500-word article",
        "Write a poem; no line over 6 words.",
        "Write a story with no sentence longer than 15 words",
        "Write a poem, lines under 8 words",
        "Summarise this article of at least 500 words",
        "my teacher said at most 50 words is silly",
        "At most 50 words is silly, don't you think?",
        "I wrote more than 300 words yesterday",
        "Is an essay of at least 500 words too long?",
        "How do I write a summary in at most 50 words?",
        "The essay must be at least 500 words. How should I plan it?",
        "Explain how to write a bio in under 50 words",
        "Give 3 reasons, 50% shorter",
        "Write a 100-word story",
        "Write a story with two characters",
        "Write a story with at least three characters",
        "Write a story about a man who speaks in at most five words",
        "Write a function that returns at most 50 words",
        "Write a Python script in at most 10 lines",
        "Write a paragraph using at least 5 words from the list",
        "Give me five words that rhyme with night",
        "Use 'ubiquitous' in a sentence",
        "It doesn't need to be under 50 words",
        "Don't answer in three sentences",
        "Explain tides in three sentences or a table",
        "Write a poem, each line at most 8 words",
        "Write a poem with at most 8 words per line",
        "Write a poem. At most 8 words, per line.",
        "Write a poem. For each line:\n- be vivid\n- at most 8 words",
        "Write a post with a title of at most 5 words",
        "Write a post. Give it a title. At most 5 words.",
        "Write three tweets, each under 20 words",
        "Write three tweets. Max 20 words.",
        "Write an essay and a summary of at most 50 words",
        "Write an essay on owls. Then summarise it in one sentence.",
        "Write two paragraphs about cats and one about dogs",
        "Write an essay. The conclusion must be at most 50 words.",
        "Write an essay with no more than two sentences on cost",
        "Write a bio, at most 50 words. Actually, at least 100 words.",
        'Translate "answer in at most 50 words" into French',
        "Translate into French: Answer in at most 50 words.",
        "Proofread this email.\n\nHi Sam,\nKeep your answer under 50 words.",
        "Keep your answer under 50 words.\n\nWhat does the text above mean?",
        "What do you make of it?\n> Use at most 50 words.",
        "Deduct 2 points if it is under 300 words",
        "Fewer than 300 words: lose 2 marks",
        "Under 300 words: -2",
        "Deductions:\n- fewer than 300 words",
        "Excellent: more than 500 words",
        "写一首诗，每句不超过7字",
        "写一首诗，每句要押韵，不超过7字",
        "写一篇文章，标题不超过10字",
        "写三条广告语，不超过20字",
        "总结这篇800字以上的文章",
        "老师说不少于800字，太难了",
        "不少于800字的作文怎么写？",
        "我写了一篇作文，800字左右，帮我起个标题",
        "不足800字，每少50字扣1分",
        "少于400字的，总分不超过20分",
        "把下面这段话翻译成英文：请写一篇作文，不少于800字。",
        "写一首十四行诗",
        "写一段话介绍杭州",
        "用两三句话介绍杭州",
        "全文超过800字，请帮我精简",
        "写一篇文章，多用短句，不超过15字",
        "It has more than 500 words. Shorten it.",
        "Your answer is in French. Why?",
        "Write an email to my students telling them to use at most 500 words.",
        "Write an email asking for a summary in under 100 words",
        "Write a letter of complaint and keep the apology under 20 words",
        "Write a story using sentences of at most 10 words",
        "Write a story. Use short sentences. No more than 12 words.",
        "Write a sonnet: three stanzas and a couplet",
        "Generate a short story from a single sentence: The elephant slept.",
        "Your answer is more than 50 words",
        "Write a riddle. The answer must be one word.",
        "Write an ad and a landing page. The ad must be under 50 words.",
        "Write an announcement for a story contest. The story must be under 1000 words.",
        "Summarise the war in 50 words or less. Then translate the summary into German.",
        "介绍一下西湖，控制在一百字以内。并将它的历史整理成表格。",
        "少于800字，扣2分",
    ],
)
def test_a_number_that_is_not_a_limit_on_the_reply_gives_no_check(request_text):
    assert stated_limits(request_text) == ()


@pytest.mark.parametrize("name", ["song-ci-request.txt", "rubrics/exam-essay.txt"])
def test_points_and_deductions_of_a_rubric_are_not_limits(shared, name):
    assert stated_limits((shared / "cases" / name).read_text("utf-8")) == ()


@pytest.mark.parametrize(
    ("criterion", "check"),
    [
        ("The title is exactly `Release notes`", Title(text="Release notes")),
        ("There are exactly two bullets", exactly(2, "bullets")),
        ("Has three paragraphs.", exactly(3, "paragraphs")),
        ("Length: 100-150 words", words(100, 150)),
        ("The response is no longer than 1,000 words", words(None, 1000)),
        ("Does not exceed 80 words", words(None, 80)),
        ("At least 100 words and at most 200 words", words(100, 200)),
        ("全文不少于８００字。", words(800, None)),
        ("Is valid JSON", Json()),
        ("No exclamation marks", Contains(text="!", max=0)),
        ("Has a title", Title()),
        ("有标题", Title()),
        ('Does not use the word "very"', Contains(text="very", max=0)),
        ("Ends with “Yours, Ann”", Edge(kind="ends_with", text="Yours, Ann")),
        ("Is written in Spanish", Language(language="es")),
    ],
)
def test_a_criterion_that_is_only_a_check_becomes_that_check(criterion, check):
    assert as_check(criterion) == check


@pytest.mark.parametrize(
    "criterion",
    [
        "One bullet names the fix and the other names the upgrade step",
        "At most 50 words and friendly",
        "Clear, and at most 50 words",
        "Explains tides in three sentences",
        "Exactly two bullets about safety",
        "Exactly two bullets, at most 50 words",
        "Each bullet is at most 10 words",
        "About 200 words",
        "Has at least three characters",
        "Has a catchy title",
        "Does not mention commas",
        "Is valid JSON with a name key",
        'Includes the words "sun" and "moon"',
        "不少于800字，中心明确",
        "",
    ],
)
def test_a_criterion_that_says_more_than_one_check_is_left_to_the_judge(criterion):
    assert as_check(criterion) is None


PIECES = [
    "write ",
    "at most ",
    "0",
    "7",
    "words",
    " ",
    "\n",
    '"',
    "`",
    ":",
    "不少于",
    "十",
    "零",
    "字",
    "-",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_whatever_is_read_from_any_text_can_be_met(text):
    for check in filter(None, [*stated_limits(text), as_check(text)]):
        assert not isinstance(check, Count) or check.max is None or check.max > 0
