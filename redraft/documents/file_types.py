"""Tells what a file is from its first bytes, and refuses what cannot be read or is too large."""

import io
import re
import zipfile
from enum import Enum, auto

from loop.text import ending
from loop.types import MAX_FILE_BYTES, MEGABYTE, BadInputError

MAX_UNPACKED_BYTES = 30 * MEGABYTE
"""Of a document or workbook. Parsing takes about ten times the XML's size in memory."""
MAX_ARCHIVE_BYTES = 200 * MEGABYTE
MAX_FILES = 2000
_SMALL_TEXT_BYTES = 256 * 1024


class Kind(Enum):
    TEXT = auto()
    HTML = auto()
    RTF = auto()
    PDF = auto()
    PICTURE = auto()
    ZIP = auto()
    """Until `packed_kind` has looked inside, the kinds below are this too."""
    DOCX = auto()
    ODT = auto()
    XLSX = auto()


_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_KINDS = {
    Kind.ZIP: rb"PK\x03\x04|PK\x05\x06",
    Kind.PDF: rb"\s*%PDF-",
    Kind.RTF: rb"\{\\rtf",
    Kind.PICTURE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP"
    rb"|.{4}ftypavif",
    Kind.HTML: rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b",
}
_REFUSALS = {
    "file_archive": rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf|\xfd7zXZ",
    "file_encrypted": rb"-----BEGIN PGP MESSAGE|Salted__|age-encryption\.org/",
    "file_other_office": rb"(?:\xef\xbb\xbf)?<\?xml.*<(?:office:document\s|\?mso-application)",
    "file_heic": rb".{4}ftyp(?:hei[cx]|mif1)",
}
_SHORTCUTS = {"gdoc", "gsheet", "gslides", "gform", "url", "webloc"}


def sniff(name: str, content: bytes, max_bytes: int = MAX_FILE_BYTES) -> Kind:
    """Parses nothing, so it is safe outside the child process."""
    if len(content) > max_bytes:
        raise BadInputError("file_too_large", name=name, limit=f"{max_bytes / MEGABYTE:.3g}")
    if not content:
        raise BadInputError("file_empty", name=name)
    opening = content[:1000]
    for kind, signature in _KINDS.items():
        if re.match(signature, opening, re.DOTALL):
            return kind
    for code, signature in _REFUSALS.items():
        if re.match(signature, opening, re.DOTALL):
            raise BadInputError(code, name=name)
    if content.startswith(_OLD_OFFICE):
        # Office wraps a file that has a password in the container of its old formats.
        encrypted = "EncryptedPackage".encode("utf-16-le") in content
        raise BadInputError("file_encrypted" if encrypted else "file_other_office", name=name)
    if ending(name) in _SHORTCUTS:
        raise BadInputError("file_link", name=name)
    return Kind.HTML if ending(name) in {"html", "htm", "xhtml"} else Kind.TEXT


def is_small_text(kind: Kind, content: bytes) -> bool:
    """Whether it can do no harm, and so need not wait for a child process to start."""
    return kind is Kind.TEXT and len(content) <= _SMALL_TEXT_BYTES


def packed_kind(name: str, content: bytes) -> Kind:
    """What a zip holds: a document, a workbook, or other files."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise BadInputError("file_encrypted", name=name)
        kind = _kind_of_parts(name, archive)
    if len(parts) > MAX_FILES:
        raise BadInputError("file_too_many_files", name=name, limit=MAX_FILES)
    limit = MAX_ARCHIVE_BYTES if kind is Kind.ZIP else MAX_UNPACKED_BYTES
    if sum(part.file_size for part in parts) > limit:
        raise BadInputError("file_unpacks_too_large", name=name, limit=limit // MEGABYTE)
    # With the other methods, a small read can unpack without bound.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise BadInputError("file_archive", name=name)
    return kind


def _kind_of_parts(name: str, archive: zipfile.ZipFile) -> Kind:
    names = archive.namelist()
    if any(re.fullmatch(r"word/document\d*\.xml", each) for each in names):
        return Kind.DOCX
    if "xl/workbook.xml" in names:
        return Kind.XLSX
    if "mimetype" in names and b"opendocument.text" in archive.read("mimetype"):
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read(
            "META-INF/manifest.xml"
        ):
            raise BadInputError("file_encrypted", name=name)
        return Kind.ODT
    if {"mimetype", "[Content_Types].xml", "Index/Document.iwa"}.intersection(names):
        raise BadInputError("file_other_office", name=name)
    return Kind.ZIP
