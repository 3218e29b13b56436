"""Fills in the files of `prompts/`, or an operator's own files of the same names."""

import hashlib
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from itertools import product
from pathlib import Path

import jinja2

from loop.checks import scope_of, stated
from loop.checks.kinds import Check
from loop.rubric.built_ins import BUILT_IN_NAMES, PROMPTS_FOLDER, find_built_in
from loop.rubric.model import Rubric
from loop.text import fence
from loop.types import BadInputError, Fault

_SUFFIXES = {".md", ".toml", ".json", ".yaml"}


def _plain_number(value: object) -> object:
    return f"{round(value, 2).normalize():f}" if isinstance(value, Decimal) else value


class Prompts:
    """The packaged prompts; a file in `folder` replaces the one of the same name."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self._folders = [PROMPTS_FOLDER] if folder is None else [Path(folder), PROMPTS_FOLDER]
        self._templates = jinja2.Environment(
            loader=jinja2.DictLoader(self._files),
            undefined=jinja2.StrictUndefined,
            finalize=_plain_number,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.filters.update(fence=fence, fault=self.fault, check=self.check)
        self._templates.globals.update(phrase=self.phrase)
        if folder is not None:
            self._try_overrides(Path(folder))

    @cached_property
    def digest(self) -> str:
        """A hash of every prompt in force."""
        return hashlib.sha256(repr(sorted(self._files.items())).encode()).hexdigest()[:16]

    def has(self, name: str) -> bool:
        return name in self._files

    def is_overridden(self, name: str) -> bool:
        return len(self._folders) > 1 and (self._folders[0] / name).is_file()

    def table(self, name: str) -> dict[str, str]:
        """The entries of one table of the TOML files."""
        return {code: text for (table, code), text in self._phrases.items() if table == name}

    def rubric(self, name: str, language: str = "en") -> Rubric | None:
        """As `built_in`, but a file in the folder's `rubrics/` replaces the packaged one."""
        return find_built_in(name, language, self._files.__getitem__)

    def render(self, name: str, /, **values: object) -> str:
        try:
            return self._templates.get_template(name).render(values).strip()
        except jinja2.TemplateError as error:
            raise BadInputError("bad_prompt", name=name, detail=str(error)) from error

    def render_text(self, template: str, /, **values: object) -> str:
        """Fill in a template that a caller gave in place of a file."""
        try:
            return self._templates.from_string(template).render(values).strip()
        except jinja2.TemplateError as error:
            raise BadInputError("bad_prompt", name=template[:40], detail=str(error)) from error

    def phrase(self, table: str, code: str, /, **values: object) -> str:
        """One sentence from the TOML files."""
        return self._phrases[table, code].format_map(values)

    def fault(self, fault: Fault, *, attested: bool = True, suggesting: bool = True) -> str:
        """`attested` cites how many old poems agree, which makes no difference to a revision."""
        code = fault.code if attested else fault.code.removesuffix("_attested")
        where = {"line": fault.line, "text": fault.text}
        sentence = self._naming_marks("fault", code, where | fault.values)
        if fault.within:
            sentence = self.phrase("scope", "within", part=fault.within, fault=sentence)
        wider = fault.wider_suggestions
        in_place = tuple(each for each in fault.suggestions if each not in wider)
        for key, offered in (("suggestions", in_place), ("wider_suggestions", wider)):
            if offered and suggesting:
                sentence += " " + self.phrase("fault", key, words=" ".join(offered))
        return sentence

    def check(self, check: Check) -> str:
        notice = stated(check)
        sentence = self._naming_marks("check", notice.code, notice.values)
        scope = scope_of(check)
        return (
            self.phrase("scope", scope.code, check=sentence, **scope.values) if scope else sentence
        )

    def _naming_marks(self, table: str, code: str, values: Mapping[str, object]) -> str:
        """A punctuation mark between quotes is easy to misread, so its name stands in."""
        sentence = self.phrase(table, code, **values)
        for value in map(str, values.values()):
            if name := self._phrases.get(("mark", value)):
                sentence = sentence.replace(f'"{value}"', name)
        return sentence

    @cached_property
    def _files(self) -> dict[str, str]:
        # Read once, so that an edit on disk cannot make the digest untrue.
        return {name: text for folder in reversed(self._folders) for name, text in _read(folder)}

    @cached_property
    def _phrases(self) -> dict[tuple[str, str], str]:
        # Merged by entry, so that an override need not be complete.
        return {
            (table, code): sentence
            for folder in reversed(self._folders)
            for name, text in _read(folder)
            if name.endswith(".toml") and "/" not in name
            for table, entries in tomllib.loads(text).items()
            if isinstance(entries, dict)
            for code, sentence in entries.items()
        }

    def _try_overrides(self, folder: Path) -> None:
        """Refuse a broken file at start-up, not in the middle of somebody's turn."""
        if not folder.is_dir():
            raise BadInputError("no_prompts_folder", folder=str(folder))
        for name, text in _read(folder):
            try:
                if name.endswith(".toml"):
                    tomllib.loads(text)
                elif name.endswith(".md"):
                    self._templates.parse(text)
            except (tomllib.TOMLDecodeError, jinja2.TemplateSyntaxError) as error:
                raise BadInputError("bad_prompt", name=name, detail=str(error)) from error
        for name, language in product(BUILT_IN_NAMES, ("en", "zh")):
            try:
                self.rubric(name, language)
            except (KeyError, TypeError, ValueError) as error:
                detail = f"{error} is missing" if isinstance(error, KeyError) else str(error)
                file = f"rubrics/{name}.toml"
                raise BadInputError("bad_prompt", name=file, detail=detail) from error


def _read(folder: Path) -> list[tuple[str, str]]:
    files = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix in _SUFFIXES and path.is_file() and not name.startswith("."):
            try:
                files.append((name, path.read_text("utf-8-sig")))
            except UnicodeDecodeError as error:
                raise BadInputError("prompt_not_utf8", name=name) from error
    return files
