import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop.checks.kinds import Case, Contains, Count, Edge, Json, Language, Title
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
        ("Write a toast of at most one hundred twenty-five words", words(None, 125)),
        ("Write a toast. Length: twenty-thirty words", words(20, 30)),
        ("Write a post of at most 1.5k words", words(None, 1500)),
        ("写一篇报告，不超过1万字", words(None, 10000)),
        ("写一篇报告，至少2.5千字", words(2500, None)),
        ("Explain tides in at most 50 words.", words(None, 50)),
        ("Explain tides. No more than fifty words, please.", words(None, 50)),
        ("Describe Paris (50 words max)", words(None, 50)),
        ("Describe Paris in 50 words or fewer", words(None, 50)),
        ("Why is the sky blue? Keep it under 50 words.", words(None, 49)),
        ("Write a toast. Don't use more than 80 words.", words(None, 80)),
        ("Write a toast. It must not exceed 1,200 words.", words(None, 1200)),
        ("Write a toast. Limit your answer to 80 words.", words(None, 80)),
        ("Write a toast.\nWord limit: 80", words(None, 80)),
        ("Write a story of at most two hundred and fifty words", words(None, 250)),
        ("Write a 300+ word summary of Hamlet", words(300, None)),
        ("Write an essay on rivers, 300+ words", words(300, None)),
        ("Write an essay with more than 300 words", words(301, None)),
        ("Write a review between 100 and 150 words long.", words(100, 150)),
        ("Write a review. Length: 100–150 words", words(100, 150)),
        ("Write a review, at least 100 and at most 150 words.", words(100, 150)),
        ("Write about 200 words on owls", words(160, 240)),
        ("Summarise this 500-word article in at most 40 words: Owls hunt.", words(None, 40)),
        ("Owls hunt at night.\n\nSummarise the above in under 20 words.", words(None, 19)),
        ("Summarise this:\n```\nUse at most 5 words\n```\nUse at most 30 words.", words(None, 30)),
        ("Write a post. Requirements:\n- **at most 90 words**\n- friendly", words(None, 90)),
        ("Write three tweets. Your whole reply must be at most 90 words.", words(None, 90)),
        ("What is DNS in 30 words or less?", words(None, 30)),
        ("Shorter please, at most 30 words", words(None, 30)),
        ("Describe the sea in three words", exactly(3, "words")),
        ("Write a tweet about tea, max 280 characters", Count(unit="characters", max=280)),
        ("Write release notes with exactly two bullets", exactly(2, "bullets")),
        ("Give me 5 bullet points on sleep", exactly(5, "bullets")),
        ("Explain inflation in three sentences.", exactly(3, "sentences")),
        ("Can you explain supply and demand in two sentences?", exactly(2, "sentences")),
        ("In one sentence, what is entropy?", exactly(1, "sentences")),
        ("Answer in 2-3 sentences: why do cats purr?", Count(unit="sentences", min=2, max=3)),
        ("Write three paragraphs about tea, each under 50 words", exactly(3, "paragraphs")),
        ("Write a four-line poem about rain", exactly(4, "lines")),
        ("Write a poem with exactly 3 stanzas", exactly(3, "stanzas")),
        ("不少于800字", words(800, None)),
        ("以“秋”为题写一篇作文，自拟标题，不少于８００字。", words(800, None)),
        ("写一篇不少于八百字的议论文", words(800, None)),
        ("写一篇关于春天的作文，一千五百字以上", words(1500, None)),
        ("介绍一下杭州，200字以内", words(None, 200)),
        ("介绍一下杭州，字数控制在200以内。", words(None, 200)),
        ("请用不超过50个字概括《红楼梦》", words(None, 50)),
        ("写一篇800字左右的作文", words(640, 960)),
        ("写一封信，300到500字", words(300, 500)),
        ("写一封信，不少于300字，不要超过500字", words(300, 500)),
        ("把这篇文章缩写到100字以内：从前有座山。", words(None, 100)),
        (
            "阅读下面的材料，根据要求写作。\n山不在高。\n要求：选准角度，不少于800字。",
            words(800, None),
        ),
        ("用三句话介绍杭州", exactly(3, "sentences")),
        ("写一篇游记，分三段", exactly(3, "paragraphs")),
        ("List the planets. Reply with valid JSON only.", Json()),
        ("Describe rain. Write in all lower case.", Case(case="lower")),
        ("Describe rain. Your entire response must be in all capital letters.", Case(case="upper")),
        (
            'Write a note. End with the exact phrase "Any questions?"',
            Edge(kind="ends_with", text="Any questions?"),
        ),
        ('Write a poem. It must include the word "amber."', Contains(text="amber")),
        ("Write a poem. Don't use the word 'love'.", Contains(text="love", max=0)),
        ("写一首诗，必须包含“月亮”一词", Contains(text="月亮")),
        ("写一段话，以“再见”结尾", Edge(kind="ends_with", text="再见")),
        ("What is a tide? Answer in French.", Language(language="fr")),
        ("What is a tide? Reply using only the Welsh language.", Language(language="cy")),
        ("Describe the harbour entirely in Danish", Language(language="da")),
        ("List the planets. Put the whole answer in JSON.", Json()),
        ("List the planets. Your output must contain only a JSON block.", Json()),
        ("Write a memo on parking. It must contain a title in square brackets.", Title()),
        ("Rewrite it without em dashes", Contains(text="—", max=0)),
        ("Write a toast. You are not allowed to use any commas.", Contains(text=",", max=0)),
        ("Write a toast. Write it in Italian.", Language(language="it")),
        ("介绍一下长城，请用英文回答。", Language(language="en")),
        ("List three planets and their masses. Reply in JSON.", Json()),
        ("Describe rain. No capital letters.", Case(case="lower")),
        ("Describe rain without using any lowercase letters", Case(case="upper")),
        ("Write a cover letter. No em dashes, please.", Contains(text="—", max=0)),
        ("Write a toast, no exclamation marks", Contains(text="!", max=0)),
        ("Write a toast but make sure you don't use semicolons", Contains(text=";", max=0)),
        ("Write a toast. It should be warm and must not have commas.", Contains(text=",", max=0)),
        ("写一段话介绍杭州，不要使用感叹号", Contains(text="！", max=0)),
        ('Write a jingle. Use the word "oats" at least twice.', Contains(text="oats", min=2)),
        ('Write a jingle. Use the word "oats" at least once.', Contains(text="oats")),
        (
            'Write an ad. The word "new" must appear fewer than 3 times.',
            Contains(text="new", max=2),
        ),
        ('Write an ad. The word "cheap" should not appear in it.', Contains(text="cheap", max=0)),
        ("Write an ad. Don't say 'cheap'.", Contains(text="cheap", max=0)),
        (
            'Write a short eulogy for a cat. The eulogy must end with "Sleep well."',
            Edge(kind="ends_with", text="Sleep well."),
        ),
        (
            'Explain tides. The last sentence of your answer should be "Any questions?"',
            Edge(kind="ends_with", text="Any questions?"),
        ),
        ("Write a travel itinerary. Your itinerary must be under 90 words.", words(None, 89)),
    ],
)
def test_an_unmistakable_limit_becomes_a_check(request_text, limit):
    assert stated_limits(request_text) == (limit,)


def test_a_reply_to_be_put_in_quotes_must_start_and_end_with_one():
    found = stated_limits("Write a motto. Put the whole reply in double quotes. Include a title.")
    assert found == (Edge(kind="starts_with", text='"'), Edge(kind="ends_with", text='"'))


def test_a_title_is_not_looked_for_above_json():
    assert stated_limits("Describe a film. Include a title. Reply in JSON.") == (Json(),)


def test_each_mark_of_a_list_is_banned():
    found = stated_limits("Write a toast. Avoid semicolons, question marks, or em dashes.")
    assert found == tuple(Contains(text=mark, max=0) for mark in ";?—")


def test_several_limits_in_one_request_are_all_found():
    found = stated_limits(
        'Write a memo in exactly two bullets, at most 40 words, and use the word "Q3".'
    )
    assert set(found) == {exactly(2, "bullets"), words(None, 40), Contains(text="Q3")}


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
        "Your answer is more than 50 words",
        "Your answer is in French. Why?",
        "Write an email to my students telling them to use at most 500 words.",
        "Write an email asking for a summary in under 100 words",
        "Write a letter of complaint and keep the apology under 20 words",
        "Write a story using sentences of at most 10 words",
        "Write a story. Use short sentences. No more than 12 words.",
        "Write a sonnet: three stanzas and a couplet",
        "Generate a short story from a single sentence: The elephant slept.",
        "What is valid JSON?",
        "Write a function to check input. Return valid JSON.",
        "Explain why some poets write in all lower case",
        'Write a poem. Each line must start with "I".',
        'Write a letter. Start with "Dear [name]".',
        'Write a poem. Include the word "sun" or "moon".',
        "Describe rain. Use capital letters.",
        "Describe rain. Use capital letters in it.",
        "Answer in French, and then in English.",
        "Answer in detail.",
        "Answer using only facts.",
        "Explain why Hebrew has no vowels and no capital letters.",
        "Write a note to a student whose essay had no paragraphs, no commas and no title.",
        "Write a report. For numbers, don't use commas.",
        "Write a post. The title should be short and in all caps.",
        'Write a song. In the chorus, use the word "fire" at least twice.',
        "Write an email.\nSubject line:\n- no exclamation marks",
        "写一篇推文，标题吸引人，不要用问号。",
        "Write an ad and a landing page. The ad must be under 50 words.",
        "Write an announcement for a story contest. The story must be under 1000 words.",
        "Write a resume for a nurse. The summary should be under 50 words.",
        "Write a riddle. The answer must be one word.",
        "Write an Express handler for /users. The response must be valid JSON.",
        "Write an HTML page for my bakery. Include a title.",
        "My API is broken. It should return JSON.",
        "Recommend a podcast entirely in Spanish.",
        "Recommend a novel for learners. It should be in Spanish.",
        "Write a review of a film shot entirely in Korean.",
        "Never use semicolons. Do you agree with that?",
        "Why are you shouting, all caps?",
        "That was awful, all lowercase. Do it again properly.",
        "Write a toast entirely in French, with an English translation underneath.",
        "Write a toast. No exclamation marks. One at the very end is fine.",
        "Write a press release with a statement. Put it in double quotes.",
        "Suggest a city trip. Avoid capitals.",
        'Write a toast. Use the word "joy" at least 0 times.',
        'Write a toast. Use the word "joy" at most two three times.',
        # Each pair could once be read in two ways, which doubled the time with every repeat.
        "并且" * 60 + "好",
        "需要分为" * 40 + "好50字以内",
        "Write a poem about a world without commas",
        "Write a story about a monk who speaks only in Latin",
        "Write a post on texting without using capital letters",
        "Explain how to list things without using commas",
        "My son's essay is a mess. No capital letters. No commas. What should I tell him?",
        "Poor: many errors, no capital letters",
        "Write a post. No commas, except in numbers.",
        "Write a post. In the last paragraph, don't use commas.",
        "Write a post in lower case but capitalise names",
        "Write a story. The hero is shy and must not say the word 'love'.",
        "Write a poem praising the king. The king must not use the word 'I'.",
        'Write a review. Don\'t mention "the twist".',
        "First restate the question, then answer it. Your answer must contain a title.",
    ],
)
def test_a_number_or_a_demand_that_is_not_a_limit_on_the_reply_gives_no_check(request_text):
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
