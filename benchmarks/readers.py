"""Whether reading rubrics and files takes time linear in their size.

Each input is read at a usual size and at ten times that, in one run. Linear time gives a ratio of
about 10 or less; quadratic time gives about 100. Run as `python -m benchmarks.readers`.
"""

import io
import json
import sys
import time
import timeit
from collections.abc import Callable
from contextlib import suppress

import docx
import openpyxl

from loop.rubric.parse import find_rubric, read_rubric
from loop.types import BadInputError
from redraft.documents import read_rubric_file, read_table, read_text
from redraft.documents.excel import read_workbook
from redraft.documents.file_types import Kind
from redraft.documents.office import read_office

MAX_RATIO = 20
CRITERIA = 5
CHARACTERS = 2000
ROWS = 500
WORDS = "uses concrete pictures that the reader can see and hear"


def nested_list(scale: int) -> str:
    items = (f"{n}. Group {n} (10 points)\n  - Part (10 points): {WORDS}" for n in _upto(scale))
    return "Write a poem.\nRubric:\n" + "\n".join(items)


def one_line(scale: int) -> str:
    return "写一首诗。评分标准：" + "".join(f"{n}.意境10分 画面具体可感。" for n in _upto(scale))


def rubric_rows(scale: int) -> list[list[str]]:
    header = ["Criterion", "Good (3)", "Fair (2)", "Poor (1)"]
    return [header, *([f"Quality {n}", WORDS, WORDS, WORDS] for n in _upto(scale))]


def rubric_json(scale: int) -> str:
    criteria = [{"name": f"Quality {n}", "description": WORDS, "points": 5} for n in _upto(scale)]
    return json.dumps({"criteria": criteria})


def data_rows(scale: int) -> list[list[str]]:
    return [["id", "request"], *([str(n), WORDS] for n in range(ROWS * scale))]


def as_csv(rows: list[list[str]]) -> bytes:
    return "\n".join(map(",".join, rows)).encode()


def as_workbook(rows: list[list[str]]) -> bytes:
    book, buffer = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def essay(scale: int) -> bytes:
    document, buffer = docx.Document(), io.BytesIO()
    for _ in range(50 * scale):
        document.add_paragraph(WORDS)
    document.save(buffer)
    return buffer.getvalue()


def _upto(scale: int) -> range:
    return range(1, CRITERIA * scale + 1)


def _repeated(piece: str) -> Callable[[int], tuple[str]]:
    return lambda scale: ("Rubric: plot 5 points\n" + piece * (CHARACTERS * scale // len(piece)),)


Case = tuple[Callable[..., object], Callable[[int], tuple[object, ...]]]
CASES: dict[str, Case] = {
    "nested list in a request": (find_rubric, lambda n: (nested_list(n),)),
    "one line in a request": (find_rubric, lambda n: (one_line(n),)),
    "ordinary request": (find_rubric, lambda n: (f"{WORDS}. " * 20 * n,)),
    "rubric in CSV": (read_rubric_file, lambda n: ("r.csv", as_csv(rubric_rows(n)))),
    # These readers are called directly, since a child process's time would not be counted.
    "rubric in XLSX": (read_workbook, lambda n: ("r.xlsx", as_workbook(rubric_rows(n)))),
    "rubric in JSON": (read_rubric, lambda n: (rubric_json(n),)),
    "rubric in YAML": (read_rubric_file, lambda n: ("r.yaml", rubric_json(n).encode())),
    "essay in DOCX": (read_office, lambda n: ("e.docx", essay(n), Kind.DOCX)),
    "essay in GBK": (read_text, lambda n: ("e.txt", "家乡有一条小河。".encode("gbk") * 100 * n)),
    "data in CSV": (read_table, lambda n: ("d.csv", as_csv(data_rows(n)))),
    "data in XLSX": (read_workbook, lambda n: ("d.xlsx", as_workbook(data_rows(n)))),
}
# Texts made to send a pattern or a loop back over what it has read.
AWKWARD = [" ", "\n", "1", "十", "(", "-", "_", "|", "\t", "a", "a:\n", "a 5分，", "5%", "扣1分，"]
AWKWARD += ["rubric ", "评分", "a\n", "- a\n", "1. ", "pass 1, ", "a|1\n", "```\n", "{", "is a "]
CASES |= {
    f"{reader.__name__} on {piece!r}": (reader, _repeated(piece))
    for piece in AWKWARD
    for reader in (find_rubric, read_rubric)
}


def seconds(reader: Callable[..., object], arguments: tuple[object, ...]) -> float:
    def read() -> None:
        with suppress(BadInputError):
            reader(*arguments)

    return min(timeit.repeat(read, timer=time.process_time, number=1, repeat=3))


def main() -> int:
    worst = 0.0
    print(f"{'input':36}{'usual, ms':>12}{'ten times, ms':>15}{'ratio':>8}")
    for name, (reader, build) in CASES.items():
        usual, large = seconds(reader, build(1)), seconds(reader, build(10))
        worst = max(worst, large / usual)
        print(f"{name:36}{usual * 1000:12.2f}{large * 1000:15.2f}{large / usual:8.1f}", flush=True)
    print(f"Worst ratio: {worst:.1f} (at most {MAX_RATIO} passes)")
    return int(worst > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
