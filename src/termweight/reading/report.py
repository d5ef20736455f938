"""An account of what was read, what was guessed and what was left out."""

import os
import warnings
from collections import Counter
from dataclasses import dataclass, field

from termweight.phrasing import counted

_MOST_NOTES = 8


@dataclass
class Report:
    documents: int = 0
    files: set[str] = field(default_factory=set)
    # The choices made for the user, such as a column or an encoding, in the order first made.
    notes: dict[str, None] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    warned: list[str] = field(default_factory=list)
    unread: set[str] = field(default_factory=set)  # The absolute paths that had those problems.
    process: int = field(default_factory=os.getpid)

    def note(self, *choices: str) -> None:
        self.notes.update(dict.fromkeys(choices))

    def warn(self, message: str) -> None:
        self.warned.append(message)
        warnings.warn(message, stacklevel=2)

    def give_up_on(self, path: str, problem: str) -> None:
        """Records a file of a folder that could not be read. The rest go on."""
        self.skipped["unreadable"] += 1
        self.problems.append(problem)
        self.unread.add(path)
        self.warn(f"Skipped {problem}")

    def add(self, other: "Report") -> None:
        """Takes in the report on another piece of the same input."""
        self.documents += other.documents
        self.files |= other.files
        self.notes |= other.notes
        self.skipped += other.skipped
        self.problems += other.problems
        self.unread |= other.unread
        for message in other.warned if other.process != os.getpid() else []:
            self.warn(message)  # A worker's own warnings are lost.

    def __str__(self) -> str:
        origin = (
            next(iter(self.files)) if len(self.files) == 1 else counted(len(self.files), "file")
        )
        line = f"Read {counted(self.documents, 'document')} from {origin}"
        if self.notes:
            more = ["…"] if len(self.notes) > _MOST_NOTES else []
            line += f" ({', '.join([*self.notes][:_MOST_NOTES] + more)})"
        return f"{line}; {self.skipped_text}" if self.skipped else line

    @property
    def skipped_text(self) -> str:
        counts = (counted(count, f"{why} file") for why, count in sorted(self.skipped.items()))
        return f"skipped {', '.join(counts)}"
