"""Makes photos and scans ready to be read, and decides which pictures of a document are pages."""

import io
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from loop.types import BadInputError, Notice
from redraft.documents.child import FOR_A_PICTURE, in_child
from redraft.documents.contents import Document, Part, has_few_words, notes_on

if TYPE_CHECKING:
    from loop.model import Image as Photo

PICTURE = "\ufffc"
MAX_PICTURES = 20
LONGEST_SIDE = 2000
_MAX_WORDS_ABOVE_PAGES = 100
_MIN_PAGE_SIDE = 300


def read_photo(name: str, content: bytes) -> "Photo":
    """As `shrink_image`, but in the child process: a small file can take a gigabyte to decode."""
    from loop.model import shrink_image

    return in_child(name, partial(shrink_image, content), FOR_A_PICTURE)


def read_picture(name: str, content: bytes) -> Document:
    from PIL import Image, ImageSequence

    from loop.model import shrunk

    if not content.startswith((b"II*", b"MM")):
        try:
            return Document((_page(content)[0],))
        except BadInputError as error:
            if error.notice.code == "image_too_large":
                raise
            raise BadInputError("file_damaged_picture", name=name) from error
    # A scanner saves all its pages in one TIFF.
    scan = Image.open(io.BytesIO(content), formats=["TIFF"])
    check_page_count(name, getattr(scan, "n_frames", 1))
    pages = (shrunk(each, LONGEST_SIDE) for each in ImageSequence.Iterator(scan))
    return Document(tuple(b64decode(each.data) for each in pages))


def _page(content: bytes) -> tuple[bytes, int]:
    """An upright JPEG that is small enough to send, and its longer side."""
    from loop.model import shrink_image

    image = shrink_image(content, LONGEST_SIDE)
    return b64decode(image.data), max(image.width, image.height)


def check_page_count(name: str, pages: int) -> None:
    if pages > MAX_PICTURES:
        raise BadInputError("file_too_many_pictures", name=name, limit=MAX_PICTURES)


def with_pictures(
    name: str, text: str, pictures: Sequence[bytes], notes: tuple[Notice, ...]
) -> Document:
    """Pictures beside little text are its pages. Beside much, they illustrate it.

    `text` has `PICTURE` in the place of each. One that the file only links to has no bytes.
    """
    are_pages = has_few_words(text, _MAX_WORDS_ABOVE_PAGES)
    first, *rest = text.split(PICTURE)
    parts: list[Part] = []
    left_out = 0
    for picture, after in zip(pictures, rest, strict=True):
        if are_pages and (page := _embedded(picture)):
            parts += [first.strip("\n"), page]
            first = after
            check_page_count(name, len(parts) // 2)
        else:
            first += after.removeprefix("\n") if first.endswith("\n") else after
            left_out += 1
    parts.append(first.strip("\n"))
    notes += notes_on(name, file_pictures_left_out=left_out)
    return Document(tuple(filter(None, parts)), notes)


def _embedded(content: bytes) -> bytes | None:
    """None for a logo, a drawing or a damaged picture."""
    with suppress(BadInputError):
        page, side = _page(content)
        return page if side >= _MIN_PAGE_SIDE else None
    return None
