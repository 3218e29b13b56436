"""A run's folder. Each row is written as it ends, so that a run can be stopped and resumed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from pydantic import SerializeAsAny, ValidationError
from pydantic_core import from_json

from evaluation.generation.summary import GenerationResult
from evaluation.judging.summary import JudgingResult
from evaluation.labelled.summary import LabelledResult
from evaluation.manifest import Manifest, digest
from evaluation.results import R, Result, Totals, Trouble
from loop import Loop
from loop.rubric import Rubric, with_warnings
from loop.rubric.parse import Unsure
from loop.types import BadInputError, Frozen

REPORT = "evaluation_report"
HELD_OUT = "held-out"
"""The subfolder of a search that holds its runs on the held-out rows."""
_MANIFEST = "run.json"
_ROWS = "rows.jsonl"
_RESULT_TYPES: dict[str, type[Result]] = {
    "labelled": LabelledResult,
    "generation": GenerationResult,
}


class Report(Frozen):
    summary: SerializeAsAny[Totals]
    run: Manifest
    fix_first: tuple[Trouble, ...]
    details: tuple[SerializeAsAny[Result], ...]

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a run's folder, or its JSON report. Of the summary, only the totals are read."""
        try:
            content = (path / f"{REPORT}.json" if path.is_dir() else path).read_bytes()
            report = cls.model_validate_json(content)
            typed = _RESULT_TYPES.get(report.run.kind, JudgingResult)
            details = tuple(map(typed.model_validate, from_json(content)["details"]))
            return report.model_copy(update={"details": details})
        except (OSError, ValidationError):
            raise BadInputError("eval_not_a_run", path=str(path)) from None


class Folder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        """Start a run in `path`, or resume the one there if its manifest is the same.

        A different run is refused and left as it is, unless it has no results, as after a
        misspelt model name: then it is replaced.
        """
        self.path = path
        with self._writing():
            path.mkdir(parents=True, exist_ok=True)
            used = any((path / name).exists() for name in (_MANIFEST, _ROWS, f"{REPORT}.json"))
        if not used:
            self._begin(manifest)
        try:
            self.manifest = Manifest.model_validate_json((path / _MANIFEST).read_bytes())
        except (OSError, ValidationError):
            raise BadInputError("eval_folder_taken", path=str(path)) from None
        if changed := self.manifest.differences(manifest):
            if self._has_results():
                raise BadInputError("eval_other_run", path=str(path), changed=", ".join(changed))
            self._begin(manifest)

    def results(self, result_type: type[R]) -> dict[str, R]:
        """The latest result of each row. A line that a crash cut short is skipped."""
        return self._read(self.path / _ROWS, result_type)

    def keep(self, result: Result) -> None:
        with self._writing(), (self.path / _ROWS).open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            after_a_crash = file.read(1) not in {b"", b"\n"}
            file.write(b"\n" * after_a_crash + result.model_dump_json().encode() + b"\n")

    async def read_rubric(self, rubric: Rubric | Unsure, loop: Loop) -> Rubric:
        """The prosecutor reads a rubric in prose once, so that every row meets the same one."""
        if isinstance(rubric, Rubric):
            return rubric
        return with_warnings(await self._prosecuted(rubric.text, loop), rubric.warnings)

    async def _prosecuted(self, text: str, loop: Loop) -> Rubric:
        name = f"rubric-{digest(text)[:12]}.json"
        with suppress(OSError, ValidationError):
            return Rubric.model_validate_json((self.path / name).read_bytes())
        read = (await loop.prosecute(text)).rubric
        self.write(name, read.model_dump_json(indent=2).encode())
        return read

    def write(self, name: str, content: bytes) -> None:
        """Write a file atomically, so that a crash leaves no half of it."""
        with self._writing():
            partial = self.path / f"{name}.partial"
            partial.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(content)
            partial.replace(self.path / name)

    def _read(self, rows: Path, result_type: type[R]) -> dict[str, R]:
        found = {}
        with self._writing(), suppress(FileNotFoundError):
            for line in rows.read_bytes().splitlines():
                with suppress(ValidationError):
                    result = result_type.model_validate_json(line)
                    found[result.id] = result
        return found

    def _begin(self, manifest: Manifest) -> None:
        with self._writing():
            (self.path / _ROWS).unlink(missing_ok=True)
        self.write(_MANIFEST, manifest.model_dump_json(indent=2).encode())
        self.manifest = manifest

    def _has_results(self) -> bool:
        files = [self.path / _ROWS, *self.path.glob(f"{HELD_OUT}/*/{_ROWS}")]
        found = [each for file in files for each in self._read(file, Result).values()]
        if (self.path / f"{REPORT}.json").exists():
            found += Report.read(self.path).details
        return not all(each.lost or each.problem for each in found)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            where = str(error.filename2 or error.filename or self.path)
            raise BadInputError(
                "eval_unwritable", path=where, detail=error.strerror or ""
            ) from None
