"""What the names in a folder or a zip tell: which files belong together, and to whom."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from loop.text import ending

_MAX_PAGES_IN_A_FOLDER = 6
_PICTURES = {"jpg", "jpeg", "png", "webp", "gif", "bmp", "tif", "tiff", "heic", "avif"}
_CLUTTER = re.compile(r"(?i)(?:^|/)(?:\.|~\$|__MACOSX/|(?:thumbs\.db|desktop\.ini)$)")
_PAGE = re.compile(r"(?i)(.*?)[ _.(-]*(?:(?<![a-z])(?:p|pg|page)[ _.-]?\d\d?|第?\d\d?页)\)?")
_MOODLE = re.compile(r"(?:^|/)([^/_]+)_\d+_assignsubmission_")
_BLACKBOARD = re.compile(r"_([^/_]+)_attempt_\d{4}(?:-\d\d){5}(?:(\.txt)$|_)")
_TYPED_IN = re.compile(
    r"(?s)\nSubmission Field:\n(?!There is no student submission)(.*)\nComments:"
)


def is_clutter(path: str) -> bool:
    """Whether a system or an editor left it there."""
    return bool(_CLUTTER.search(path))


def owner_of(path: str) -> str:
    """Moodle names a folder for each pupil, and Blackboard puts their id in each file's name."""
    return found[1] if (found := _MOODLE.search(path) or _BLACKBOARD.search(path)) else ""


def typed_in_receipt(path: str, text: str) -> str | None:
    """What the pupil typed into Blackboard, if the file is its receipt. That may be nothing."""
    if not ((named := _BLACKBOARD.search(path)) and named[2]):
        return None
    return typed[1].strip() if (typed := _TYPED_IN.search(text)) else ""


def essays_among(paths: Sequence[str]) -> list[list[str]]:
    """The files in the order of their names, with the photos of one text together."""
    ordered = sorted(paths, key=_natural)
    folders: defaultdict[str, list[str]] = defaultdict(list)
    for path in ordered:
        folders[str(PurePosixPath(path).parent)].append(path)
    # Beside other folders, a folder of a few photos is one pupil's.
    pupils = {
        folder
        for folder, files in folders.items()
        if folder != "."
        and (len(folders) > 1 or owner_of(files[0]))
        and len(files) <= _MAX_PAGES_IN_A_FOLDER
        and all(ending(file) in _PICTURES for file in files)
    }
    essays: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in ordered:
        folder, stem = str(PurePosixPath(path).parent), PurePosixPath(path).stem
        page = _PAGE.fullmatch(stem) if ending(path) in _PICTURES else None
        key = (folder, page[1]) if page else (folder, "") if folder in pupils else (path,)
        essays[key].append(path)
    return list(essays.values())


def _natural(path: str) -> list[str]:
    """Page 2 comes before page 10."""
    return [each.zfill(20) if each.isdigit() else each for each in re.split(r"(\d+)", path.lower())]
