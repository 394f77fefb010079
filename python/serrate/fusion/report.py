"""Where the time of scopes goes, and each place that left them."""

import dataclasses
import functools
import sys
import sysconfig
import time
from pathlib import Path
from types import FrameType

import awkward as ak

_LIBRARIES = (
    *(f"{Path(file).parent}/" for file in (ak.__file__, Path(__file__).parent)),
    *(f"{sysconfig.get_path(name)}/" for name in ("stdlib", "purelib", "platlib")),
)
_MOST_PLACES = 1000


@dataclasses.dataclass
class Place:
    """A line of the user's that has forced a value, or whose operation has run unfused."""

    file: str
    line: int
    fell_back: bool
    reason: str
    calls: int = 0
    seconds: float = 0


@dataclasses.dataclass
class Report:
    """Of the scopes that have run, on all threads. It prints as a table."""

    scopes: int = 0
    operations: int = 0
    """Those that were recorded."""
    runs: int = 0
    steps: int = 0
    """In the plans of all runs."""
    seconds: float = 0
    """Within scopes that have ended, and within that of `--fuse` so far."""
    recording_seconds: float = 0
    running_seconds: float = 0
    unfused_seconds: float = 0
    """In awkward's operations that fell back."""
    open_since: float | None = dataclasses.field(default=None, repr=False)
    _places: dict[tuple[str, int, str], Place] = dataclasses.field(default_factory=dict, repr=False)

    @property
    def places(self) -> list[Place]:
        """The costliest first."""
        return sorted(self._places.values(), key=lambda place: -place.seconds)

    @property
    def fused_share(self) -> float:
        """Of the time in scopes: that of recording and of running plans."""
        fused = self.recording_seconds + self.running_seconds
        return fused / max(self.seconds, fused + self.unfused_seconds) if fused else 0

    def note(self, reason: str, seconds: float, *, fell_back: bool) -> None:
        file, line = users_line()
        if len(self._places) >= _MOST_PLACES and (file, line, reason) not in self._places:
            file, line, reason = "elsewhere", 0, "various"
        place = self._places.get((file, line, reason))
        if place is None:
            place = self._places[file, line, reason] = Place(file, line, fell_back, reason)
        place.calls += 1
        place.seconds += seconds

    def close(self) -> None:
        """Counts the time since `open_since`."""
        if self.open_since is not None:
            self.seconds += time.perf_counter() - self.open_since
        self.open_since = None

    def add(self, other: "Report") -> None:
        for field in dataclasses.fields(self):
            if field.repr:
                setattr(self, field.name, getattr(self, field.name) + getattr(other, field.name))
        for key, theirs in list(other._places.items()):
            place = self._places.setdefault(key, dataclasses.replace(theirs, calls=0, seconds=0))
            place.calls += theirs.calls
            place.seconds += theirs.seconds

    def __str__(self) -> str:
        parts = self.recording_seconds, self.running_seconds, self.unfused_seconds
        recording, running, unfused, other = (
            f"{1e3 * seconds:.1f} ms" for seconds in (*parts, max(self.seconds - sum(parts), 0))
        )
        lines = [
            f"{self.fused_share:.0%} of the time in {_counted(self.scopes, 'scope')} was fused:",
            f"  recording {_counted(self.operations, 'operation')} {recording},"
            f" {_counted(self.runs, 'run')} {running};",
            f"  unfused operations {unfused}, other code {other}",
        ]
        if self._places:
            lines.append(f"{'ms':>10} {'calls':>7}  place")
        for place in self.places:
            what = "fell back" if place.fell_back else "forced"
            where = f"{place.file}:{place.line}"
            lines.append(
                f"{1e3 * place.seconds:10.2f} {place.calls:7}  {where}  {what}: {place.reason}"
            )
        return "\n".join(lines)

    __repr__ = __str__


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


totals = Report()


def take(*, reset: bool) -> Report:
    global totals
    copy = Report(open_since=totals.open_since)
    copy.add(totals)
    copy.close()
    if reset:
        totals = Report(open_since=totals.open_since and time.perf_counter())
    return copy


@functools.lru_cache(maxsize=1024)
def _is_library(file: str) -> bool:
    return file.startswith(_LIBRARIES)


def _users_frame() -> tuple[FrameType, int]:
    """The innermost frame outside installed libraries, and its level above our caller's caller."""
    frame, level = sys._getframe(2), 1
    while frame.f_back is not None and _is_library(frame.f_code.co_filename):
        frame, level = frame.f_back, level + 1
    return frame, level


def users_line() -> tuple[str, int]:
    frame, _ = _users_frame()
    return frame.f_code.co_filename, frame.f_lineno


def users_level() -> int:
    """As the `stacklevel` of a warning."""
    return _users_frame()[1]
