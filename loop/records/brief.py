"""The brief: what a message asks for, as far as code could verify the reading."""

from enum import StrEnum
from typing import Literal

from loop.checks.kinds import Check
from loop.model.base import Failure
from loop.records.source import Unread
from loop.types import Frozen


class Intent(StrEnum):
    CHAT = "chat"
    WRITE = "write"
    REVISE = "revise"
    OPTIONS = "options"
    REVIEW = "review"
    RESTORE = "restore"
    KEEP = "keep"
    OBJECT = "object"


class Reader(StrEnum):
    MODEL = "model"
    WORDING = "wording"
    BUTTON = "button"
    """Or a command: it left nothing to read."""


class StatedLimit(Frozen):
    quote: str = ""
    """The user's words that ask for it, where a model read it."""
    check: Check


class Brief(Frozen):
    intent: Intent = Intent.CHAT
    reader: Reader = Reader.WORDING
    form: str = ""
    """As `prosody` names it."""
    unchecked: str = ""
    """A form, or a part of one, that code cannot scan."""
    language: str = ""
    """That of the reply, by name, where it was read."""
    count: int = 1
    """Of poems, or of options. 0 is several, with no number stated."""
    recounts: bool = False
    """A change to the piece gives it that many poems."""
    lines: tuple[int, ...] = ()
    """Those that may change; none for the whole piece."""
    whole: bool = False
    """All of the user's own text may change, and not only its faulty lines."""
    annexes: bool = False
    """Only the notes or the translation may change, and no word of the piece itself."""
    dictated: tuple[str, ...] = ()
    """The user's own words for each of `lines`."""
    meant: tuple[int, ...] = ()
    """The lines whose faults are meant. With the intent `keep`, none stands for all."""
    disputed: tuple[str, ...] = ()
    """The ids of the criteria whose ratings the user objects to."""
    mends: bool = False
    """The message brought `text` to be mended, so that is the first version of a new piece."""
    version: int = 0
    """The one to restore; 0 for the one before."""
    piece: int = 0
    """The chat's piece that is taken up in place of the current; for write, the one to be like."""
    draft: int = 0
    """The one to take, of the piece's drafts that lost."""
    word_file: bool = False
    """The reply is wanted as a Word document too."""
    option: int = 0
    """The one that was picked, of those offered."""
    limits: tuple[StatedLimit, ...] = ()
    lifted: tuple[Check, ...] = ()
    """The piece's limits that no longer hold."""
    demands: tuple[str, ...] = ()
    """What code cannot measure, for the judge to answer yes or no. They last with the piece."""
    once: tuple[str, ...] = ()
    """Demands on this change alone, such as that the text be shorter than it was."""
    lifted_demands: tuple[str, ...] = ()
    """The piece's demands that no longer hold."""
    rubric: Literal["", "given", "material", "standing", "corrected"] = ""
    """Whether what looks like a rubric in the message is one for the reply.

    "standing": the chat has marked a class by its rubric, and the piece is for that rubric too.
    "corrected": the message corrects the piece's rubric.
    """
    small_talk: bool = False
    slight: bool = False
    """What is to be written is too slight to need criteria of its own."""
    sources: tuple[int, ...] = ()
    """The numbers of those that the message needs."""
    search: tuple[str, ...] = ()
    """Words to look for in a source that is too long to show."""
    reads_all: bool = False
    """The task is on the whole of its sources, as a summary is."""
    partly_read: tuple[str, ...] = ()
    """The names of the sources of which only passages were shown."""
    unread: tuple[Unread, ...] = ()
    pages: tuple[str, ...] = ()
    """The addresses of the search results that the writer read."""
    text: str = ""
    """What is worked on: the user's own text, or the version that is to change."""
    context: str = ""
    """What the models are told of the piece."""
    failure: Failure | None = None
    """Why the model's reading failed, where the fallback read in its place."""

    @property
    def is_another(self) -> bool:
        """A new piece, with the subject and the terms of an earlier one."""
        return self.intent is Intent.WRITE and bool(self.piece)

    @property
    def keeps_the_text(self) -> bool:
        """Whether only the verdict is in question."""
        return self.intent in {Intent.KEEP, Intent.OBJECT}

    @property
    def is_users_choice(self) -> bool:
        """Whether the user has settled the words, so that no writer is to redo them."""
        return self.intent is Intent.RESTORE or bool(self.option or self.dictated)
