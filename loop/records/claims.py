"""What a draft states, the evidence that the judge gave for it, and what code made of that."""

from enum import StrEnum

from loop.types import Frozen


class ClaimStatus(StrEnum):
    VERIFIED = "verified"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    """The reply rests on a source, and the judge found nothing there for it."""
    UNCHECKED = "unchecked"


class Working(Frozen):
    """A program that the writer ran, and what it gave."""

    program: str
    value: str


class Claim(Frozen):
    quote: str
    """In the draft's own words."""
    about: str = ""
    """Its subject, such as "the notice period"."""
    status: ClaimStatus = ClaimStatus.UNCHECKED
    evidence: str = ""
    """Once settled, only words that code found, in their own spelling."""
    source: str = ""
    """The name of the source that holds the evidence. Empty for the user's own words."""
    url: str = ""
    """That source's address, where a web search found it."""
    supported: bool | None = None
    """The judge's opinion."""
    basis: str = ""
    """`given`, `memory` or `other`, where the judge said what it should rest on."""
    program: str = ""
    stated: str = ""
    """The value that the draft gives, or that a test case expects."""
    value: str = ""
    """What the program gave. Empty if it failed."""
    is_test: bool = False
    """The program calls the reply's own code."""
    defence: Working | None = None
    """The writer's own program, where that bears out a figure that the judge's contradicts."""
    judge: int = 0
    """Its judge's place in a panel."""

    @property
    def is_verified(self) -> bool:
        return self.status is ClaimStatus.VERIFIED

    @property
    def is_fault(self) -> bool:
        return self.status in {ClaimStatus.CONTRADICTED, ClaimStatus.UNSUPPORTED}

    @property
    def is_computed(self) -> bool:
        """Whether it is a figure that a program bore out."""
        return self.is_verified and bool(self.value) and not self.is_test
