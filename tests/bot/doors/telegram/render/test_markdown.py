import json

import pytest

from tests.bot.doors.telegram.render.reading import formatting, reply


def test_the_reference_replies_show_what_they_must(shared):
    cases = json.loads((shared / "cases" / "reply-texts.json").read_text("utf-8"))["texts"]
    assert cases
    for case in cases:
        (part,) = reply(case["reply"])
        assert case["must_show"] in part.text


@pytest.mark.parametrize(
    "text",
    [
        "Vec<Option<T>> &amp; <b>tags</b> <!-- too -->",
        "snake_case_name, _private and MAX_SIZE_",
        "__name__ == '__main__', __FILE__, obj.__dict__ and __my_pkg__.py",
        "**never closed, `nor this, ~~nor this, [nor this](",
        "5*6*7, a*b*c, 2 * 3 * 4, (a+b)*(c+d)*(e), a[i]*b[j]*c[k]",
        "2**3**4 and x**2 + y**2 and a**b**c",
        "长*宽*高",
        "总价=单价*数量*折扣",
        "尺寸为3米*40*50",
        "def f(*args, **kwargs): g(*args, **kwargs)",
        "char *a, *b; int **p, **q;",
        "/* note */ and /** doc **/",
        "SELECT COUNT(*), MAX(*) FROM t",
        "rm *.txt,*.log src/**/*.py **/build/** test_*.py",
        "*/5 * * * * run",
        "* * * * * run",
        "^.*foo.*$ and \\d+\\.\\d*\\*",
        "C:\\Users\\_me\\*.* and \\\\host\\_share\\#1 and .\\_old",
        "x^* and y^*, a_1 + b_{2}, a\\_b \\times c",
        "^_^ >_< -_- ¯\\_(ツ)_/¯ ^_^",
        "Name: ____ Age: ___ （___）和（___）",
        "~5 to ~10 minutes, ~/a and ~/b, f***ing h*ll",
        "https://example.com/_a_/__b__?q=~~c~~",
        "handlers[0](event), [1], [x]: y, ![a cat](cat.png)",
        "[a](javascript:void(0)) [b](http://localhost:80) [c](tg://user?id=1) [d](https://)",
        "#hashtag and C# and #1",
        ">>> 1 + 1\n>= 2",
        "7. seven\n7. again\n3) three",
        "  old pond\n\n\n\tfrog  jumps  \n- Bashō",
        "- old line\n- older line\n+ new line",
        "one\n\n~~~\n\ntwo\n\n* * *\n\nthree",
        "Title\n---\nkey: value",
        "a | b\nc | d",
        "```\n```",
        ">",
    ],
)
def test_text_that_only_looks_like_markup_is_unchanged(text):
    (part,) = reply(text)
    assert (part.text, part.entities) == (text, ())


@pytest.mark.parametrize(
    ("text", "shown", "expected"),
    [
        ("😀 **a** *b* _c_", "😀 a b c", [("bold", "a"), ("italic", "b"), ("italic", "c")]),
        ("__so big__ ~~no~~", "so big no", [("bold", "so big"), ("strikethrough", "no")]),
        ("***all***", "all", [("bold", "all"), ("italic", "all")]),
        ("*a **b** c*", "a b c", [("italic", "a b c"), ("bold", "b")]),
        ("**a *b***", "a b", [("bold", "a b"), ("italic", "b")]),
        ("**H**ope to**day**", "Hope today", [("bold", "H"), ("bold", "day")]),
        ("*one\ntwo*", "one\ntwo", [("italic", "one\ntwo")]),
        ("**2*3*4**", "2*3*4", [("bold", "2*3*4")]),
        ("**/start** **src/**", "/start src/", [("bold", "/start"), ("bold", "src/")]),
        ("读**《静夜思》**吧", "读《静夜思》吧", [("bold", "《静夜思》")]),
        ("**总分：**85", "总分：85", [("bold", "总分：")]),
        ("用Python**很方便**", "用Python很方便", [("bold", "很方便")]),
        ("**Total**85 or **5**0", "Total85 or 50", [("bold", "Total"), ("bold", "5")]),
        ("这是*重点*内容", "这是重点内容", [("italic", "重点")]),
        ("\\*plain\\* a\\_b", "*plain* a_b", []),
        ("`*a*` `` b`c ``", "*a* b`c", [("code", "*a*"), ("code", "b`c")]),
        ("**run `ls` now**", "run ls now", [("bold", "run "), ("code", "ls"), ("bold", " now")]),
        ("## On C# ##\nx", "On C#\nx", [("bold", "On C#")]),
        ("> a\n>\n> > b\nc", "a\n\n> b\nc", [("blockquote", "a\n\n> b")]),
        ("* a\n  - **b**", "• a\n  • b", [("bold", "b")]),
        ("a\n\n---\nb", "a\n\n──────────\nb", []),
        ("```\n  *a*\n\n# b\n```\nc", "  *a*\n\n# b\nc", [("pre", "  *a*\n\n# b")]),
        ("1. Do:\n   ```\n   ls\n   ```", "1. Do:\nls", [("pre", "ls")]),
        ("````\n```\nx\n```\n````", "```\nx\n```", [("pre", "```\nx\n```")]),
        ("```\nnever closed", "never closed", [("pre", "never closed")]),
        ("```床前明月光\n疑是\n```", "床前明月光\n疑是", [("pre", "床前明月光\n疑是")]),
        ("# a\r\nb\r\n", "a\nb", [("bold", "a")]),
    ],
)
def test_markup_becomes_formatting(text, shown, expected):
    (part,) = reply(text)
    assert (part.text, formatting(part)) == (shown, expected)


def test_a_fence_keeps_its_language():
    (part,) = reply("```c++\nint x;\n```")
    assert part.entities[0].language == "c++"


def test_a_link_keeps_its_whole_address_and_its_title():
    (part,) = reply('See [`ci` forms](https://example.org/Ci_(poetry) "a survey").')
    assert part.text == "See ci forms (a survey)."
    assert formatting(part) == [("text_link", "ci forms")]
    assert part.entities[0].url == "https://example.org/Ci_(poetry)"


def test_a_narrow_table_is_a_grid_aligned_by_display_width():
    (part,) = reply("| 维度 | n |\n|---|--:|\n| **ab** | 100 |\n| a\\|b | 5 |")
    assert formatting(part) == [("pre", "维度    n\n----  ---\nab    100\na|b     5")]


def test_a_table_too_wide_for_a_phone_is_a_list_of_records():
    (part,) = reply(
        "Form | Rule\n-|-\nSonnet | Fourteen lines of *iambic* pentameter\nHaiku | Short<br>Plain"
    )
    assert part.text == (
        "Form: Sonnet\nRule: Fourteen lines of iambic pentameter\n\nForm: Haiku\nRule: Short\nPlain"
    )
    assert ("italic", "iambic") in formatting(part)


def test_a_link_in_a_narrow_table_still_leads_somewhere():
    (part,) = reply("|a|\n|-|\n|[b](https://example.org)|")
    assert ("text_link", "b") in formatting(part)


def test_a_table_with_uneven_rows_loses_no_cell():
    table = "|a|b|\n|-|-|\n|1|2|3|"
    assert reply(table)[0].text == table


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            "<table><tr><th>Nut</th><th>Kg</th></tr>\n<tr><td>Pecan</td><td>2</td></tr></table>",
            "Nut Kg ----- -- Pecan 2",
        ),
        (
            "<details><summary>Steps</summary>\n\n- boil\n- pour\n\n</details>",
            "Steps • boil • pour",
        ),
        ("<details>\n<summary>Why</summary>\nIt is hot.</details>", "Why It is hot."),
        ("```html\n<table><tr><td>a</td></tr></table>\n```", "<table><tr><td>a</td></tr></table>"),
        ("<table> starts a table.", "<table> starts a table."),
    ],
)
def test_an_html_table_or_details_is_shown_without_its_tags_unless_it_is_code(written, shown):
    (part,) = reply(written)
    assert " ".join(part.text.split()) == shown
