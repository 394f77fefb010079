"""The verdicts of `--check`, in one file to which all the processes of a run add lines."""

import contextlib
import dataclasses
import fcntl
import os
from collections import Counter
from pathlib import Path

AGREES = "="
EXEMPT = "~"
"""Any other line is the name of a kernel or hook that differed."""


@dataclasses.dataclass(frozen=True)
class Counts:
    compared: int
    exempt: int
    differences: Counter[str]

    def __str__(self) -> str:
        lines = [
            f"serrate: {self.differences.total()} of {self.compared} calls differ from awkward's; "
            f"{self.exempt} more had input on which Serrate differs on purpose"
        ]
        lines += [f"{count:10}  {name}" for name, count in self.differences.most_common()]
        return "\n".join(lines)


@dataclasses.dataclass(frozen=True)
class Ledger:
    path: Path
    """Of a file that exists while the run lasts."""

    def write(self, line: str) -> None:
        """At once, since a process may end without a word, as the workers of a pool do."""
        with contextlib.suppress(FileNotFoundError):
            file = os.open(self.path, os.O_WRONLY | os.O_APPEND)
            try:
                os.write(file, f"{line}\n".encode())
            finally:
                os.close(file)

    def counts(self) -> Counts:
        with self.path.open(encoding="utf-8") as file:
            lines = Counter(map(str.strip, file))
        agreeing, exempt = lines.pop(AGREES, 0), lines.pop(EXEMPT, 0)
        return Counts(agreeing + lines.total(), exempt, lines)

    def sign_in(self) -> None:
        """Makes this process a writer for as long as it lives, and those that it forks too."""
        with contextlib.suppress(FileNotFoundError):
            fcntl.flock(os.open(self.path, os.O_RDONLY), fcntl.LOCK_SH)

    def wait_for_writers(self) -> None:
        with self.path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
