"""What pupils hand in: a file, a photo, a zip, a folder, or a sheet of form responses."""

import io
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from loop.text import ending
from loop.types import MAX_FILE_BYTES, BadInputError, Notice, Values
from redraft.documents.contents import Archive, Document, Part, Workbook, has_few_words, notes_on
from redraft.documents.decoding import decode_names
from redraft.documents.file_types import MAX_FILES
from redraft.documents.folders import essays_among, is_clutter, owner_of, typed_in_receipt
from redraft.documents.form_responses import responses
from redraft.documents.spreadsheets import Table, read_table, table_in
from redraft.documents.texts import read_file

if TYPE_CHECKING:
    from loop.model import Failure

_MAX_HEAVY_FILES = 3
_LINK = re.compile(r"(?:https?://|www\.|docs\.google\.com/|docs\.qq\.com/)\S+")
_UTF8_NAME = 0x800


@dataclass(frozen=True, kw_only=True)
class HandIn(Document):
    """One pupil's text. While it has `pictures`, its `text` is incomplete: see `transcribe`."""

    name: str
    """The file's name, its path in a zip or folder, or `form.csv:3` for a row."""
    parts: tuple[Part, ...] = ()
    stated_author: str = ""
    """By a form's column or a folder's name."""
    refusal: Notice | None = None
    failure: "Failure | None" = None
    """Why the vision model could not read it, where that is the refusal."""
    transcribed: bool = False

    @property
    def author(self) -> str:
        """Empty if neither its source nor its heading says."""
        from loop.checks import author_of

        return self.stated_author or author_of(self.text[:2000])


def hand_ins(name: str, content: bytes, most: int = sys.maxsize) -> Iterator[HandIn]:
    """The texts in a file. Each is read when it is asked for; a bad one comes with its refusal.

    A zip or a sheet of over `most` texts is refused whole. The rows of a sheet inside a zip cannot
    be counted beforehand, so there it is the rest that is refused.
    """
    texts = _of_file(name, lambda: content, most, may_unpack=True)
    yield from islice(texts, most)
    if beyond := next(texts, None):
        values: Values = {"name": name, "limit": most, "first": beyond.name}
        yield HandIn(name=name, refusal=Notice(code="file_rest_not_taken", values=values))


def hand_ins_at(path: Path, skipped: Collection[Path] = ()) -> Iterator[HandIn]:
    """As `hand_ins`, for a file or a folder on disk. A folder's `skipped` files are not read."""
    if not path.is_dir():
        name = _printable(path.name)
        return _of_file(name, partial(_content_of, path), sys.maxsize, may_unpack=True)
    left_out = {each.resolve() for each in skipped}
    files = {
        _printable(each.relative_to(path).as_posix()): partial(_content_of, each)
        for each in path.rglob("*")
        if each.is_file() and each.resolve() not in left_out
    }
    return _of_files(_printable(path.resolve().name), files, sys.maxsize, may_unpack=True)


def joined(pages: Sequence[HandIn]) -> HandIn:
    """Several pages as one text, under the first one's name. One bad page refuses them all."""
    from redraft.documents.pictures import check_page_count

    first = pages[0]
    if refusal := next((page.refusal for page in pages if page.refusal), None):
        return HandIn(name=first.name, stated_author=first.stated_author, refusal=refusal)
    whole = replace(
        first,
        parts=tuple(part for page in pages for part in page.parts),
        notes=tuple(note for page in pages for note in page.notes)
        + notes_on(first.name, file_pages_joined=len(pages) if len(pages) > 1 else 0),
        transcribed=any(page.transcribed for page in pages),
    )
    try:
        check_page_count(first.name, len(whole.pictures))
    except BadInputError as error:
        return HandIn(name=first.name, refusal=error.notice)
    return whole


def check_not_link(name: str, text: str) -> None:
    """Refuse a text that only says where the work is."""
    if _LINK.search(text) and has_few_words(_LINK.sub("", text)):
        raise BadInputError("file_link", name=name)


def _printable(name: str) -> str:
    """A file's name need not be valid Unicode."""
    return name.encode(errors="replace").decode()


def _content_of(path: Path) -> bytes:
    """One byte over the limit at most, so that a huge file is refused at once."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        shown, detail = _printable(str(path)), error.strerror or ""
        raise BadInputError("file_unreadable", path=shown, detail=detail) from None


def _of_file(
    name: str, fetch: Callable[[], bytes], most: int, *, may_unpack: bool
) -> Iterator[HandIn]:
    try:
        content = fetch()
        if ending(name) in {"csv", "tsv"}:
            yield from _of_form(name, read_table(name, content), most)
            return
        match found := read_file(name, content):
            case Workbook():
                yield from _of_form(name, table_in(name, found, set()), most)
            case Archive() if may_unpack:
                yield from _of_zip(name, content, most)
            case Archive():
                raise BadInputError("file_is_zip", name=name)
            case Document() if (typed := typed_in_receipt(name, found.text)) is not None:
                yield _checked(HandIn(name=name, parts=(typed,)))
            case Document():
                yield _checked(HandIn(name=name, parts=found.parts, notes=found.notes))
    except BadInputError as error:
        yield HandIn(name=name, refusal=error.notice)


def _checked(hand_in: HandIn) -> HandIn:
    name, text = hand_in.name, hand_in.text
    lost_picture = any(note.code == "file_pictures_left_out" for note in hand_in.notes)
    try:
        if not hand_in.pictures:
            check_not_link(name, text)
            if not text.strip():
                raise BadInputError("file_empty", name=name)
            if lost_picture and has_few_words(text, 4):
                raise BadInputError("file_no_writing", name=name)
    except BadInputError as error:
        return HandIn(name=name, stated_author=hand_in.stated_author, refusal=error.notice)
    return hand_in


def _check_count(name: str, found: int, most: int) -> None:
    if found > most:
        raise BadInputError("file_too_many_texts", name=name, found=found, limit=most)


def _of_form(name: str, table: Table, most: int) -> Iterable[HandIn]:
    _check_count(name, len(table.rows), most)
    notes = table.notes
    for row, author, text in responses(name, table):
        row_name = f"{name}:{row.number}"
        if any(row.cells[len(table.header) :]):
            refusal = Notice(code="file_row_too_long", values={"name": row_name})
            yield HandIn(name=row_name, stated_author=author, refusal=refusal)
        else:
            yield _checked(HandIn(name=row_name, parts=(text,), stated_author=author, notes=notes))
            notes = ()


def _of_zip(name: str, content: bytes, most: int) -> Iterator[HandIn]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [each for each in archive.infolist() if not each.is_dir()]
        files: dict[str, Callable[[], bytes]] = {}
        for path, member in zip(_paths(members), members, strict=True):
            while path in files:
                path = str((taken := PurePosixPath(path)).with_stem(f"{taken.stem}+"))
            files[path] = partial(_unpacked, path, archive, member)
        yield from _of_files(name, files, most, may_unpack=False)


def _paths(members: Sequence[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its own encoding, and does not say which."""
    paths = [member.filename for member in members]
    unmarked = [at for at, member in enumerate(members) if not member.flag_bits & _UTF8_NAME]
    try:
        # Together, as one name is too short to tell by.
        decoded = decode_names("\n".join(paths[at] for at in unmarked).encode("cp437") + b"\n")
        for at, path in zip(unmarked, decoded.splitlines()[: len(unmarked)], strict=True):
            paths[at] = path
    except ValueError:
        paths = [member.filename for member in members]
    steps = (re.split(r"[/\\]", path) for path in paths)
    return ["/".join(step for step in each if step.strip(".")) or "_" for each in steps]


def _unpacked(path: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise BadInputError("file_damaged", name=path) from error


def _is_bare_receipt(found: HandIn, paths: Sequence[str]) -> bool:
    """Whether it is only Blackboard's receipt for a file that is among the paths."""
    attached = f"{found.name.removesuffix('.txt')}_"
    is_empty = found.refusal is not None and found.refusal.code == "file_empty"
    return is_empty and bool(owner_of(found.name)) and any(p.startswith(attached) for p in paths)


def _of_files(
    name: str, files: Mapping[str, Callable[[], bytes]], most: int, *, may_unpack: bool
) -> Iterator[HandIn]:
    paths = [path for path in files if not is_clutter(path)]
    if not 0 < len(paths) <= MAX_FILES:
        code = "file_too_many_files" if paths else "file_no_files"
        yield HandIn(
            name=name, refusal=Notice(code=code, values={"name": name, "limit": MAX_FILES})
        )
        return
    essays, heavy = essays_among(paths), 0
    _check_count(name, len(essays), most)
    for pages in essays:
        if heavy >= _MAX_HEAVY_FILES:
            values = {"name": pages[0], "source": name}
            yield HandIn(name=pages[0], refusal=Notice(code="file_not_tried", values=values))
            continue
        read = (
            each for at in pages for each in _of_file(at, files[at], most, may_unpack=may_unpack)
        )
        for found in read if len(pages) == 1 else [joined(list(read))]:
            if _is_bare_receipt(found, paths):
                continue
            heavy += bool(found.refusal and found.refusal.code == "file_too_heavy")
            yield replace(found, stated_author=found.stated_author or owner_of(pages[0]))
