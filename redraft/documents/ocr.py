"""Reads pictures on this machine, with the `ocr` extra."""

import asyncio
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from redraft.documents.child import Limits, in_child
from redraft.documents.layout import Line, unwrapped

_SECONDS_A_PAGE = 60
_MEGABYTES = 2000
_ONE_AT_A_TIME = threading.Lock()


async def read_by_ocr(pictures: Sequence[bytes]) -> list[str]:
    return await asyncio.to_thread(_in_turn, pictures)


def _in_turn(pictures: Sequence[bytes]) -> list[str]:
    """In a child process, so that the bot does not keep the engine's memory."""
    limits = Limits(_SECONDS_A_PAGE * len(pictures), _MEGABYTES)
    with _ONE_AT_A_TIME:
        return in_child("", partial(_read, pictures), limits)


def _read(pictures: Sequence[bytes]) -> list[str]:
    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": 2}
    engine = RapidOCR(params=threads)
    pages = []
    for picture in pictures:
        found: Any = engine(picture)
        pieces = zip(found.txts, found.boxes, strict=True) if found.txts else ()
        lines = _lines([_line(text, box) for text, box in pieces if text.strip()])
        pages.append(unwrapped(lines, found.img.shape[1]) if lines else "")
    return pages


def _line(text: str, corners: Sequence[Sequence[float]]) -> Line:
    (left, top), (right, _), _, (_, bottom) = corners
    return Line(text.strip(), 0, left, right, -(top + bottom) / 2, bottom - top)


def _lines(pieces: Sequence[Line]) -> list[Line]:
    """The engine breaks a line at a wide space."""
    lines: list[Line] = []
    for piece in pieces:
        last = lines[-1] if lines else None
        if last and abs(last.level - piece.level) < piece.height / 2 and piece.left > last.left:
            lines[-1] = replace(last, text=f"{last.text} {piece.text}", right=piece.right)
        else:
            lines.append(piece)
    return lines
