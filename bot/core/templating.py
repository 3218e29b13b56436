"""What every self-contained page shares: escaping, the base style, and its policy's hashes."""

import base64
import hashlib
import re
from decimal import Decimal
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.catalogue import Words
from loop.checks import language_of

_LANGUAGE_TAGS = {"zh": "zh-Hans"}


def page_environment(folder: Path, words: Words) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: words.format_field(value, "") if type(value) is Decimal else value,
    )
    environment.globals.update(words=words, page_language=_language_tag(words.language))
    environment.filters.update(
        policy_hash=_policy_hash, language=lambda text: _language_tag(language_of(text))
    )
    return environment


def base_style() -> str:
    return Path(__file__).with_name("page.css").read_text("utf-8")


def _language_tag(language: str) -> str:
    """A browser picks the shapes of Han characters by it."""
    return _LANGUAGE_TAGS.get(language, language)


def encodable(html: str) -> str:
    return re.sub(r"[\0\ud800-\udfff]", "\ufffd", html)


def _policy_hash(inline: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()
