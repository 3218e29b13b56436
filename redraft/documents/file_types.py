"""Tells what a file is from its first bytes, and refuses what cannot be read or is too large."""

import io
import zipfile
import zlib
from enum import Enum, auto

from loop.limits import MAX_FILE_BYTES, MEGABYTE
from loop.values import BadInputError

# Parsing takes about ten times the XML's size in memory.
MAX_UNPACKED_BYTES = 30 * MEGABYTE
_MAX_PARTS = 2000

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SIGNATURES = {
    "file_pdf": (b"%PDF-",),
    "file_image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
    "file_archive": (b"\x1f\x8b", b"Rar!\x1a", b"7z\xbc\xaf", b"\xfd7zXZ"),
    "file_other_office": (b"{\\rtf",),
    "file_encrypted": (b"-----BEGIN PGP MESSAGE", b"Salted__", b"age-encryption.org/"),
}


class Kind(Enum):
    TEXT = auto()
    DOCUMENT = auto()
    WORKBOOK = auto()


def sniff(name: str, content: bytes, max_bytes: int = MAX_FILE_BYTES) -> Kind:
    if len(content) > max_bytes:
        raise BadInputError("file_too_large", name=name, limit=f"{max_bytes / MEGABYTE:.3g}")
    if not content:
        raise BadInputError("file_empty", name=name)
    for code, signatures in _SIGNATURES.items():
        if content.startswith(signatures):
            raise BadInputError(code, name=name)
    if content[8:12] == b"WEBP" or content[4:12] in (b"ftypheic", b"ftypmif1", b"ftypavif"):
        raise BadInputError("file_image", name=name)
    if content.startswith(_OLD_OFFICE):
        # Office wraps a file that has a password in the container of its old formats.
        encrypted = "EncryptedPackage".encode("utf-16-le") in content
        raise BadInputError("file_encrypted" if encrypted else "file_other_office", name=name)
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _packed_kind(name, content)
    return Kind.TEXT


def _packed_kind(name: str, content: bytes) -> Kind:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_parts(name, archive)
            folders = {part.partition("/")[0] for part in archive.namelist()}
    except BadInputError:
        raise
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, ValueError, EOFError) as error:
        raise BadInputError("file_damaged", name=name) from error
    if "word" in folders:
        return Kind.DOCUMENT
    if "xl" in folders:
        return Kind.WORKBOOK
    office = folders & {"mimetype", "Index", "ppt"}
    raise BadInputError("file_other_office" if office else "file_archive", name=name)


def _check_parts(name: str, archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise BadInputError("file_encrypted", name=name)
    if len(parts) > _MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise BadInputError(
            "file_unpacks_too_large", name=name, limit=MAX_UNPACKED_BYTES // MEGABYTE
        )
    for part in parts:
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInputError("file_damaged", name=name)
        # A part may lie about its size. Read in pieces, it is cut off there and fails its checksum.
        with archive.open(part) as stream:
            while piece := stream.read(MEGABYTE):
                # Office writes no entities, and they can expand without bound.
                if b"<!ENTITY" in piece and part.filename.endswith((".xml", ".rels")):
                    raise BadInputError("file_damaged", name=name)
