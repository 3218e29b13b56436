"""Bytes to text, in the encodings that Windows, spreadsheets and editors save."""

import codecs
import unicodedata

from loop.types import BadInputError

# What Windows calls a zip's files, by the language it is set to. Two or three names tell little, so
# the code pages of the bot's own languages, English and Chinese, are taken to be the likelier.
_ODDS_IN_A_ZIP = {"cp850": 5, "gb18030": 5} | dict.fromkeys(
    ("utf-8", "cp852", "cp857", "cp862", "cp866", "cp737", "big5hkscs", "cp932", "cp949"), 1
)


def decode(name: str, content: bytes) -> str:
    """The text with `\\n` for line ends, and without byte order marks."""
    import chardet

    # Not the old Macs' and mainframes' encodings, which a short English text would be taken for.
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.DOS
    found = chardet.detect(
        content, encoding_era=eras, max_bytes=len(content), no_match_encoding=None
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


def decode_names(names: bytes) -> str:
    """The file names of a zip that does not say their encoding."""
    import chardet

    found = chardet.detect_all(names, ignore_threshold=True, include_encodings=_ODDS_IN_A_ZIP)
    odds = {codecs.lookup(each["encoding"] or "cp437").name: each["confidence"] for each in found}
    return names.decode(max(odds, key=lambda name: odds[name] * _ODDS_IN_A_ZIP.get(name, 1)))


def _is_never_typed(character: str) -> bool:
    """A control code, or a character that does not exist. New emoji lie above this range."""
    unassigned = character < "\u2000" and unicodedata.category(character) == "Cn"
    return unassigned or (character < " " and character not in "\t\n\v\f\r\x1b")
