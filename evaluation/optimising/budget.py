"""The calls that a search may make, counted on disk so that resuming does not start afresh."""

from collections.abc import Mapping
from contextlib import suppress

from evaluation.folder import Folder
from evaluation.manifest import Setting
from loop.model import Failure, FailureKind

_FILE = "calls.txt"


class BudgetSpentError(Exception):
    pass


class Budget:
    def __init__(self, calls: int, folder: Folder) -> None:
        self.calls, self.spent = calls, 0
        self.reserved = 0
        """Kept back for the last test."""
        self.refused = False
        self._folder = folder
        with suppress(OSError, ValueError):
            self.spent = int((folder.path / _FILE).read_text("utf-8"))

    def allows(self, calls: float) -> bool:
        return self.spent + calls + self.reserved <= self.calls

    async def gate(self) -> Failure | None:
        """Count a call, or refuse it as an empty account would: its row can be tried again."""
        if not self.allows(1):
            self.refused = True
            return Failure(kind=FailureKind.QUOTA)
        self.spent += 1
        self._folder.write(_FILE, f"{self.spent}\n".encode())
        return None


def step_calls(settings: Mapping[str, Setting], learn: int, choose: int, a_row: float) -> float:
    """For a proposal and so many rows. The evaluator may have to explain each row learnt from."""
    return 1 + (learn + choose) * a_row + (learn if settings.get("evaluator") else 0)
