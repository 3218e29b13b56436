import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop.model.replies import read_json
from loop.model.thinking import without_thinking
from tests.loop.model.samples import HARMONY, MARKED_UP

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('ab ,:"\\{}[]\n月'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=8,
)
OBJECTS = st.dictionaries(st.text("abc", min_size=1), VALUES, min_size=1, max_size=3)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<think>hm</think>\n\nA poem", "A poem"),
        ("hm, `x`\n</think>\nA poem", "A poem"),
        ("<THINKING>a ``` b</THINKING> <think>c</think> A poem", "A poem"),
        ("Well.\n<think>hm</think>A poem", "Well.\nA poem"),
        ("<think>never finished", ""),
        (HARMONY, ""),
        ("analysisThey want a planet.assistantfinalMars.", "Mars."),
        ("They want a planet.<|end|><|start|>assistant<|channel|>final<|message|>Mars.", "Mars."),
        *MARKED_UP,
        ("<think></think>\n\n　　春眠不觉晓\n", "　　春眠不觉晓"),
    ],
)
def test_thinking_is_taken_out(reply, answer):
    assert without_thinking(reply) == answer


@pytest.mark.parametrize(
    "reply",
    [
        "Models close it with `</think>`, like so.",
        "Like this:\n```\n<think>a</think>\n```",
        '{"evidence": ["a </think> b <think>c</think>"]}',
        "I <think> therefore I am",
        "Qwen writes a call after a <tool_call> tag, in JSON.",
        'Like this:\n```\n<tool_call>{"name": "a"}</tool_call><|im_end|>\n```',
        "<answer>42</answer>",
        "<reasoning>Six sevens.</reasoning>\n<answer>42</answer>",
        "<case><reasoning>Six sevens.</reasoning></case>",
        "[think] She pauses at the door.",
        "The last stanza goes in <final>, like so: <final>a</final>",
    ],
)
def test_a_reply_that_speaks_of_thinking_tags_is_left_whole(reply):
    assert without_thinking(reply) == reply


@given(OBJECTS, st.sampled_from(["{}", "```json\n{}\n```", "Here [1] it is:\n{}\nThat's all."]))
def test_valid_json_is_read_as_it_stands_wherever_it_is(value, frame):
    assert read_json(frame.format(json.dumps(value, ensure_ascii=False))) == value


def test_a_verdict_cut_off_anywhere_is_not_read():
    rated = {"evidence": ["a, b", "c}"], "reasoning": 'says "x"', "rating": "A", "gap": ""}
    whole = json.dumps({"criteria": {"a": rated, "b": rated}, "impossible": ""})
    assert [end for end in range(len(whole)) if read_json(whole[:end]) is not None] == []


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ('{"gap": "say "moon", not "sun", twice"}', {"gap": 'say "moon", not "sun", twice'}),
        ('{"gap": "用"月"字，好", "n": 1}', {"gap": '用"月"字，好', "n": 1}),
        ('{"q": ["he said "go" then", "b",],}', {"q": ['he said "go" then', "b"]}),
        ('{"a": "one\ntwo"}', {"a": "one\ntwo"}),
        ('{"a": "x"\n "b": "y"}', {"a": "x", "b": "y"}),
        ("{'a': 'it's', 'b': True}", {"a": "it's", "b": True}),
        ('{a: "x", b: {"c": 1}}', {"a": "x", "b": {"c": 1}}),
        ('{"a": "x", // why\n "b": "\\d"}', {"a": "x", "b": "\\d"}),
        ("{“a”：“好”，“b”：1}", {"a": "好", "b": 1}),
        ('<think>{"a": "a long first try"}</think>{"a": 1}', {"a": 1}),
        ('It says {"answered": true    }. Mine: {"answered": false}', {"answered": False}),
        ('As {"moon" shows}: {"rating": "A", "gap": ""}', {"rating": "A", "gap": ""}),
        ('{"a": "\\ud83d"}', {"a": "?"}),
        ("```\n[1, 2]\n```", [1, 2]),
    ],
)
def test_slips_of_punctuation_are_mended(reply, value):
    assert read_json(reply) == value


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "42",
        "VERDICT: DONE",
        "It is {rather good} and [fine].",
        "{note: this is prose}",
        '{"rating": }',
        '{"points": NaN}',
        '{"a": oops, "b": {"rating": "A"}}',
        'It says {"answered": true}. Mine: {"answered": fal',
    ],
)
def test_nothing_is_made_up(reply):
    assert read_json(reply) is None


@pytest.mark.parametrize(
    "piece",
    [
        "{",
        '{"a":',
        "[",
        '{"a": "',
        "{a: b} ",
        "<think>",
        "` </",
        " ",
        "a<tool_call> ",
        "a<|channel|>",
    ],
)
def test_a_model_that_repeats_itself_at_length_gives_nothing(piece):
    assert read_json(piece * 50_000) is None
