import json

import pytest

from tests.bot.features.verse.poems import CI, HAIKU, SHI


def kinds(result):
    return [fault["kind"] for fault in result["faults"]]


def test_a_saved_poem_passes_without_a_model_settings_or_database(redraft, tmp_path):
    poem = tmp_path / "词.txt"
    poem.write_bytes(CI.replace("\n", "\r\n").encode("utf-16"))
    done = redraft("check", poem, python=("-X", "importtime"), REDRAFT_MAX_ROUNDS="many")
    assert (done.returncode, done.stdout.split("\n")[:2]) == (0, ["蝶恋花 · 60字", "✅ No faults."])
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.split("\n")}
    assert "prosody" in imported
    assert not imported & {"openai", "sqlalchemy", "bot.settings", "telegram", "loop.rubric"}


def test_a_fault_from_standard_input_names_its_line_and_character(redraft):
    done = redraft("check", "--form", "五言绝句", "--json", stdin=SHI.replace("楼", "天"))
    result = json.loads(done.stdout)
    assert (done.returncode, result["form"], result["passed"]) == (1, "五绝", False)
    assert [(f["kind"], f["line"], f["text"]) for f in result["faults"]] == [("rhyme", 4, "天")]


@pytest.mark.parametrize("form", [(), ("--form", "sonet")])
def test_no_known_form_is_one_fault_and_no_pass(redraft, form):
    done = redraft("check", "-", "--json", *form, stdin="Dear Sir, my heating is broken.")
    result = json.loads(done.stdout)
    assert (done.returncode, result["form"], kinds(result)) == (1, None, ["unknown_form"])


@pytest.mark.parametrize("arguments", [("missing.txt",), (), ("a.txt", "--batch", "b.jsonl")])
def test_bad_input_exits_with_2_and_prints_no_json(redraft, arguments):
    done = redraft("check", "--json", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr


def test_a_batch_gives_each_row_a_result_and_goes_on_after_a_bad_one(redraft, tmp_path):
    short = {"kind": "count", "unit": "words", "max": 2}
    rows = [
        ({"id": 7, "text": CI}, "蝶恋花", []),
        ({"text": HAIKU.replace("\n", "\u2028"), "form": "haiku"}, "haiku", []),
        ({"text": "Not verse.", "checks": [short]}, None, []),
        ({"text": HAIKU, "form": "haiku", "checks": [short]}, "haiku", ["count"]),
        ({"text": SHI, "checks": [{"kind": "form", "name": "五言绝句"}]}, "五绝", []),
        ({"text": "", "form": "haiku"}, "haiku", ["structure"]),
        ({"text": SHI, "form": "五决"}, None, ["unknown_form"]),
        (b'{"text": "cut', None, ["bad_input"]),
        (b'{"text": "\xe7\x99\xff\x01"}', None, ["bad_input"]),
        (b"[" * 100_000, None, ["bad_input"]),
        ({"poem": SHI}, None, ["bad_input"]),
        ({"text": SHI, "form": 5}, None, ["bad_input"]),
        ({"text": SHI, "checks": [{"kind": "count"}]}, None, ["bad_input"]),
        ({"text": SHI}, "五绝", []),
    ]
    lines = [
        row if isinstance(row, bytes) else json.dumps(row, ensure_ascii=False).encode()
        for row, _, _ in rows
    ]
    (tmp_path / "rows.jsonl").write_bytes(b"\r\n".join([*lines, b"", b""]))
    done = redraft("check", "--batch", tmp_path / "rows.jsonl")
    results = [json.loads(line) for line in done.stdout.strip().split("\n")]
    assert done.returncode == 0
    assert [(r["form"], kinds(r), r["passed"]) for r in results] == [
        (form, faults, not faults) for _, form, faults in rows
    ]
    assert results[0]["id"] == 7
    assert results[7]["error"].startswith("Row 8: It is not JSON")


def test_a_batch_saved_as_an_array_is_read_and_takes_a_form_for_all_rows(redraft):
    rows = json.dumps([{"text": SHI}, {"text": SHI, "form": "五绝"}], indent=2)
    done = redraft("check", "--batch", "-", "--form", "七绝", stdin=rows)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["form"], r["passed"]) for r in results] == [("七绝", False), ("五绝", True)]
