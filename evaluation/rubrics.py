"""The rubric that a row names."""

import re
from functools import lru_cache
from os.path import isfile
from pathlib import Path

from loop import Prompts
from loop.limits import MAX_FILE_BYTES
from loop.rubric import BUILT_IN_NAMES, Rubric, built_in
from loop.rubric.parse import Unsure, read_rubric
from loop.values import BadInputError
from redraft.documents import read_rubric_file

_NAME_OR_PATH = re.compile(r"[\w./\\~-]+", re.ASCII)


@lru_cache(maxsize=256)
def rubric_in(
    cell: str, folder: Path, language: str, prompts: Prompts | None = None
) -> Rubric | Unsure:
    """A file (beside the data, or here), a built-in name, a text, or exported JSON."""
    # Not `Path.is_file`, which raises where the cell is a long text.
    if path := next(filter(isfile, (folder / cell, Path(cell))), None):
        try:
            with path.open("rb") as file:
                return read_rubric_file(path.name, file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise BadInputError("file_unreadable", path=cell, detail=error.strerror or "") from None
    if rubric := (prompts.rubric if prompts else built_in)(cell, language):
        return rubric
    if _NAME_OR_PATH.fullmatch(cell):
        raise BadInputError("no_such_rubric", name=cell, names=", ".join(BUILT_IN_NAMES))
    return read_rubric(cell)
