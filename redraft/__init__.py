"""Drafts a reply, checks it in code, has a judge rate it, and revises it.

These are the names of `loop`, and `prosody`. Each is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

import loop

if TYPE_CHECKING:
    from loop import *  # noqa: F403
else:
    __all__ = [*loop.__all__, "prosody"]  # noqa: F405


def __getattr__(name: str) -> object:
    if name == "prosody":
        return import_module("redraft.prosody")
    if name in loop.__all__:
        return getattr(loop, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
