"""Files to hand in, and ways to read what a class's grading sends back."""

import csv
import io
import zipfile

from bot.core.cards import File
from tests.bot.essays import ESSAY

REVISED = ESSAY.replace("recieve", "receive")


def file(name, content):
    return File(name=name, content=content.encode() if isinstance(content, str) else content)


def rows(shown):
    return list(csv.DictReader(io.StringIO(shown.card.file.content.decode("utf-8-sig"))))


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def pages(bot):
    files = [shown.card.file for shown in bot.shown if shown.card.file]
    return unzipped([each for each in files if each.name == "pupils.zip"][-1].content)


def report_of(bot, shown):
    """That card as it now stands."""
    return bot.cards[shown.address, shown.key]
