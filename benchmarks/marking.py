"""A class from upload to the zip of pages, through the real bot over loopback Telegram.

    python -m benchmarks.marking [--pupils 30] [--no-photos]

The files are mixed, and the photos are read by the `ocr` extra. The judge is scripted, so this
shows mechanics and memory, and nothing of the marks' quality. It needs Linux.
"""

import argparse
import csv
import io
import random
import time
import zipfile
from tempfile import TemporaryDirectory

from tests.bot.essays import RUBRIC, as_docx
from tests.documents.office import pdf, photo, zipped
from tests.fakes.bot_api import BotAPI
from tests.fakes.model_server import ModelServer
from tests.fakes.process import ForkedRedraft
from tests.fakes.scripted import Fail, verdict

WORDS = "towns need quiet rooms where people read old books and meet their patient friends"
TYPO = "Readers recieve much in return."
PATIENCE = 3600


def essay(number: int, lines: int) -> str:
    chance = random.Random(number)
    sentences = [
        " ".join(chance.choices(WORDS.split(), k=8)).capitalize() + "." for _ in range(lines)
    ]
    return "\n".join([*sentences, TYPO])


def files_of(number: int, photos: bool) -> dict[str, bytes]:
    name, text, page = f"pupil{number:03}", essay(number, 40), essay(number, 4)
    match number % (8 if photos else 5):
        case 0:
            return {f"{name}.txt": text.encode("utf-16")}
        case 1:
            return {f"{name}.docx": as_docx(text)}
        case 2:
            return {f"{name}.pdf": pdf(essay(number, 20))}
        case 3:
            return {f"{name}.html": ("<html><p>" + text.replace("\n", "<p>")).encode()}
        case 4:
            return {f"{name}.rtf": ("{\\rtf1 " + text.replace("\n", "\\par ") + "}").encode()}
        case 5:
            return {f"{name}.jpg": photo(page)}
        case 6:
            return {f"{name}.pdf": photo(page, "PDF")}
        case _:
            return {f"{name} p{n}.jpg": photo(essay(number + n, 3)) for n in (1, 2)}


def mark_class(pupils: int, photos: bool) -> None:
    files = {k: v for number in range(pupils) for k, v in files_of(number, photos).items()}
    judge = verdict("B", "Give an example.", typos=[{"quote": "recieve", "correction": "receive"}])
    correction = {"intent": "change", "mark": 45}
    with (
        BotAPI() as api,
        ModelServer(writer=Fail("no_vision"), verdict=judge, correction=correction) as model,
        TemporaryDirectory() as folder,
        ForkedRedraft(api, model, folder) as bot,
    ):
        chat = api.private()
        chat.ask(f"/rubric {RUBRIC}", "now the chat’s rubric")
        chat.ask("/grade", "Grading is on")
        idle, started = bot.megabytes("VmHWM"), time.monotonic()
        chat.upload("class.zip", zipped(files))
        api.wait_until(lambda: sum("pass mark 35" in t for t in chat.texts) >= pupils, PATIENCE)
        chat.ask("make it 45", "Mark: ", reply_to=chat.wait_for("pupil001.docx\n"))
        revised = essay(0, 40).replace("recieve", "receive").encode()
        chat.wait_for("It replaces the earlier", after=chat.upload("pupil000.txt", revised))
        done = chat.ask("/done", " graded", timeout=PATIENCE)
        seconds, peak = time.monotonic() - started, bot.megabytes("VmHWM")
        archive = zipfile.ZipFile(io.BytesIO(chat.wait_for("One page for each").document[1]))
    rows = list(csv.DictReader(done.document[1].decode("utf-8-sig").splitlines(keepends=True)))
    read = [row for row in rows if row["transcribed"]]
    marked = sum(b'class="fault">recieve<' in archive.read(name) for name in archive.namelist())
    print(done.text.splitlines()[-1])
    print(f"{len(rows)} rows and {len(archive.namelist())} pages, {marked} with the typo marked")
    print(f"{sum(row['typo_count'] == '1' for row in read)} of {len(read)} transcripts kept it")
    for column, plain in (("marked_by", "judge"), ("earlier_score", "")):
        print(column, [(r["pupil"], r["final_score"]) for r in rows if r[column] != plain])
    print(f"{len(chat.messages)} messages in {seconds:.0f} s")
    print(f"peak {peak:.0f} MB, from {idle:.0f}: {(peak - idle) / pupils:.2f} MB a text")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=30)
    parser.add_argument("--no-photos", action="store_true")
    given = parser.parse_args()
    mark_class(given.pupils, not given.no_photos)
