"""Bytes to text, in the encodings that Windows, spreadsheets and editors save."""

import codecs
import re
import unicodedata

from loop.values import BadInputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 20_000
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_WIDE_IN_A_WORD = re.compile(
    r"(?<=[A-Za-z])[^\x00-\x7f](?=[a-z\s,.;]|$)|(?<!\S)[^\x00-\x7f](?=[a-z])"
)
_WESTERN = re.compile(r"[À-ÿŒœŠšŽžŸ‘’‚“”„–—…•€£°«»§©®™¡¿½·\xa0]")
_LIKELY = 0.9


def decode(name: str, content: bytes) -> str:
    """The text with `\\n` for line ends, and without byte order marks."""
    text = _decoded(content)
    if text is None or _UNPRINTABLE.search(text := text.rstrip("\0\x1a")):
        raise BadInputError("file_not_text", name=name)
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return unicodedata.normalize("NFC", text.replace("\r", "\n"))


def _decoded(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return _attempt(content, encoding)
    # Fixed-width exports leave a stray zero here and there; UTF-16 has one in each Latin letter.
    has_zeros = b"\0" in content.rstrip(b"\0")
    if has_zeros and content.count(b"\0") * 10 < len(content):
        text = _attempt(content.replace(b"\0", b""), "utf-8")
        if text is not None and _likelihood(text, "utf-16") >= _LIKELY:
            return text
    text = None if has_zeros else _attempt(content, "utf-8")
    if text is not None and not _UNPRINTABLE.search(text.rstrip("\0\x1a")):
        return text
    encodings = ["utf-16-le", "utf-16-be"]
    if not has_zeros:
        encodings = ["gb18030", "cp950", "cp1252", *encodings]
    readings = [(each, _attempt(content, each)) for each in encodings]
    scored = [(_likelihood(text, each), text) for each, text in readings if text]
    likelihood, best = max(scored, key=lambda reading: reading[0], default=(0.0, ""))
    if likelihood >= _LIKELY:
        return best
    if has_zeros:
        return best if likelihood > 0.2 else None
    return None if _is_broken_utf8(content) else _guessed(content)


def _attempt(content: bytes, encoding: str) -> str | None:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        return None


def _likelihood(text: str, encoding: str) -> float:
    """The share of its characters that people write often.

    Detectors need long samples, and a rubric may have only a dozen characters beyond ASCII.
    """
    if encoding.startswith("utf-16"):
        sample = text[:_SAMPLE]
        return sum(ord(each) < 256 or _is_everyday(each) for each in sample) / len(sample)
    first = _NOT_ASCII.search(text)
    sample = text[max(0, first.start() - 1) :][:_SAMPLE] if first else ""
    wide = _NOT_ASCII.findall(sample)
    if not wide:
        return 0
    if encoding == "cp1252":
        in_runs = sum(map(len, re.findall(r"[^\x00-\x7f]{4,}", sample)))
        return 0.99 * (len(_WESTERN.findall(sample)) - in_runs) / len(wide)
    return (sum(map(_is_everyday, wide)) - len(_WIDE_IN_A_WORD.findall(sample))) / len(wide)


def _is_everyday(character: str) -> bool:
    """Chinese punctuation, or in the first tier of the mainland's or Taiwan's character set."""
    mainland = character.encode("gb2312", "ignore")
    return (
        b"\xb0" <= mainland < b"\xd8"
        or mainland[:1] in (b"\xa1", b"\xa3")
        or b"\xa4\x40" <= character.encode("cp950", "ignore") <= b"\xc6\x7e"
        or character in "—·•–✓✔☐☑"
    )


def _is_broken_utf8(content: bytes) -> bool:
    """Mostly UTF-8, with a few bytes cut or changed: any other encoding would make nonsense."""
    wide = _NOT_ASCII.findall(content.decode("utf-8", "replace"))
    return wide.count("\ufffd") * 4 < len(wide)


def _guessed(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    best = from_bytes(content).best()
    return None if best is None else str(best)
