"""Bytes to text, in the encodings that Windows, spreadsheets and editors save."""

import unicodedata

from loop.types import BadInputError

# Each further one makes a short text likelier to be taken for another.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "cp949", "cp1252", "cp1251"),
)


def decode(name: str, content: bytes) -> str:
    """The text with `\\n` for line ends, and without byte order marks."""
    import chardet

    found = chardet.detect(
        content, max_bytes=len(content), include_encodings=_ENCODINGS, no_match_encoding=None
    )
    try:
        text = content.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise BadInputError("file_not_text", name=name) from error
    text = text.replace("\0", "").rstrip("\x1a")  # Old programs pad a text, or mark its end.
    if any(map(_is_never_typed, set(text))):
        raise BadInputError("file_not_text", name=name)
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return unicodedata.normalize("NFC", text.replace("\r", "\n"))


def _is_never_typed(character: str) -> bool:
    """A control code, or a character that does not exist. New emoji lie above this range."""
    unassigned = character < "\u2000" and unicodedata.category(character) == "Cn"
    return unassigned or (character < " " and character not in "\t\n\v\f\r\x1b")
