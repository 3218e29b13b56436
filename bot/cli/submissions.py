"""Reads every text that `redraft grade` is given, and keeps them on disk until their turn."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from bot.cli.console import complain, local_words
from bot.cli.inputs import STDIN, bytes_of, name_of
from bot.doors.terminal.screen import printable
from bot.features.grading.intake import check_hand_in
from loop.checks import possible_authors
from loop.rubric import Metadata
from loop.types import BadInputError
from redraft.documents import HandIn, hand_ins, hand_ins_at


@dataclass(frozen=True)
class Submission:
    path: str
    """As it was given, followed by its place in a folder, a zip or a sheet."""
    author: str
    refusal: str
    spool: IO[bytes]
    offset: int
    metadata: Metadata | None = None
    replaced_by: str = ""

    @property
    def names(self) -> list[str]:
        """Its author, or else what may be a name at the top of its text."""
        return [self.author] if self.author else list(possible_authors(self.load().text))

    def load(self) -> HandIn:
        self.spool.seek(self.offset)
        found: HandIn = pickle.load(self.spool)
        return found


def read_submissions(
    paths: Sequence[str], spool: IO[bytes], others: Sequence[str | None]
) -> list[Submission]:
    """Read the texts into `spool`, a private temporary file. Each refusal is printed at once.

    `others` are the job's other files, such as its rubric: lying in a folder, they are no texts.
    """
    submissions, skipped = [], [Path(each) for each in others if each]
    for given in paths:
        for path, found in _texts_at(given, skipped):
            submissions.append(Submission(path, found.author, _refusal(found), spool, spool.tell()))
            pickle.dump(found, spool)
    return _with_resubmissions(submissions)


def _texts_at(given: str, skipped: Sequence[Path]) -> Iterator[tuple[str, HandIn]]:
    if given == STDIN:
        for found in hand_ins(name_of(given), bytes_of(given)):
            yield given if found.name == name_of(given) else found.name, found
        return
    # A file's name need not be valid Unicode.
    shown = given.encode(errors="replace").decode()
    own_name = Path(shown).name
    for found in hand_ins_at(Path(given), skipped):
        is_itself = found.name.partition(":")[0] == own_name.partition(":")[0]
        yield (
            shown + found.name.removeprefix(own_name)
            if is_itself
            else f"{shown.rstrip('/')}/{found.name}",
            found,
        )


def _refusal(found: HandIn) -> str:
    try:
        check_hand_in(found)
    except BadInputError as error:
        complain(printable(refusal := local_words().notice(error.notice)))
        return refusal.encode(errors="replace").decode()
    return ""


def _with_resubmissions(submissions: list[Submission]) -> list[Submission]:
    """A form's rows are in the order of time, so a pupil's later one replaces the earlier.

    Files have no such order, and each of them counts.
    """
    latest: dict[tuple[str, str], int] = {}
    for place, each in enumerate(submissions):
        sheet, _, row = each.path.rpartition(":")
        if row.isdecimal() and each.author and not each.refusal:
            key = sheet, each.author.casefold()
            if key in latest:
                submissions[latest[key]] = replace(submissions[latest[key]], replaced_by=each.path)
            latest[key] = place
    return submissions
