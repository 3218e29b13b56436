"""The web addresses in a text."""

from urllib.parse import unquote

import regex

_CODE_OR_LABEL = regex.compile(r"(?<!`)(`++).*?\1|\[[^\[\]]*\](?=\()", regex.DOTALL)
_ADDRESS = regex.compile(
    r"""
    (?: https?:// | (?<![a-z0-9./@-]) www\. )
    (?: \( [^\s()]* \) | \[ [^\s\[\]]* \]                     # brackets only in pairs
      | (?! (?<=[a-z0-9]) [\p{Han}\p{Hiragana}\p{Katakana}] ) # Chinese goes on without a space
        [^\s()\[\]<>"“”‘’«»…—\u3000-\u303f\uff00-\uff65]
    )++
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_PRIVATE_PARTS = regex.compile(r"^\w+://(?:[^/]*@)?|[?#].*", regex.DOTALL)
_LONGEST_SHOWN = 100


def addresses_in(text: str) -> list[str]:
    """Each once, in order. One inside code is an example, and no link."""
    found = (each.rstrip(".,;:!?'*~") for each in _ADDRESS.findall(_CODE_OR_LABEL.sub(" ", text)))
    whole = (f"https://{each}" if each[0] in "wW" else each for each in found)
    return list(dict.fromkeys(filter(short_address, whole)))


def short_address(url: str) -> str:
    """Its host and path, without the password or the query, which may hold a key."""
    return " ".join(unquote(_PRIVATE_PARTS.sub("", url)).split()).rstrip("/")[:_LONGEST_SHOWN]
