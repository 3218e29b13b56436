"""The base of every value, and what the loop has to say, kept as data until an edge words it."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict

Values = dict[str, str | int | float]


class Effort(StrEnum):
    QUICK = "quick"
    """Revises until the mark is met."""
    CAREFUL = "careful"
    """Revises any C or D too."""
    BEST = "best"
    """Writes three drafts at once, and revises the winner unless it is all A."""


class Frozen(BaseModel):
    """An immutable value. Stored ones are read back by later releases: new fields need defaults."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Notice(Frozen):
    """A warning or a refusal. The catalogues word it under `notice.<code>`."""

    code: str
    values: Values = {}


class BadInputError(ValueError):
    """The user's input cannot be used; `notice` names the cause and the limit."""

    def __init__(self, code: str, **values: str | int | float) -> None:
        super().__init__(code)
        self.notice = Notice(code=code, values=values)

    @classmethod
    def of(cls, notice: Notice) -> "BadInputError":
        return cls(notice.code, **notice.values)

    def __str__(self) -> str:
        details = ", ".join(f"{name}={value!r}" for name, value in self.notice.values.items())
        return f"{self.notice.code}({details})"


class Fault(Frozen):
    """Something that code found wrong in a draft. The catalogues word it under `fault.<code>`."""

    kind: str
    """For verse: structure, tone, rhyme, metre or unknown_form. Otherwise the check's kind."""
    code: str
    line: int | None = None
    column: int | None = None
    text: str = ""
    values: Values = {}
    within: str = ""
    """The opening words of the part that it is in, where the check had a scope."""
    suggestions: tuple[str, ...] = ()
    """What could stand in the place of `text`, best first; but see `wider_suggestions`."""

    @property
    def wider_suggestions(self) -> tuple[str, ...]:
        """The suggestions that are Chinese words, and replace the character before `text` too."""
        is_character = self.column is not None and len(self.text) == 1 and not self.text.isascii()
        return tuple(each for each in self.suggestions if is_character and len(each) == 2)

    @property
    def hard(self) -> bool:
        """Whether the draft goes back to the writer without costing a judge call."""
        return self.kind not in {"tone", "rhyme", "metre", "lifted"} and not self.on_evidence

    @property
    def on_evidence(self) -> bool:
        """Whether it is a false claim or broken code, which are settled after the judge's call."""
        return self.kind in {"claim", "code"}

    @property
    def bars_passing(self) -> bool:
        """Tone faults only cost points; any other fault keeps a draft from being satisfied."""
        return self.kind != "tone"
