"""How many threads the cpu backend uses unless it is told."""

import contextlib
import math
import operator
import os
import sys
from collections.abc import Iterator
from pathlib import Path

MOST = 4096

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def default_count() -> int:
    """OMP_NUM_THREADS if it starts with a positive number, else the processors we may use."""
    wanted = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    if wanted.isdecimal() and int(wanted) > 0:
        return min(int(wanted), MOST)
    return processors()


def checked(count: int) -> int:
    if not 1 <= operator.index(count) <= MOST:
        raise ValueError(f"a count of threads must be from 1 to {MOST}, not {count}")
    return count


def processors() -> int:
    """Those in our affinity mask, within our CPU quota."""
    if sys.platform == "linux":
        return min([len(os.sched_getaffinity(0)), *_quotas()])
    return os.cpu_count() or 1


def _quotas() -> Iterator[int]:
    """The limits, in processors, of our cgroup (version 2) and of those above it."""
    try:
        group = Path(MEMBERSHIP.read_text().partition("0::/")[2].strip())
    except OSError:
        return
    for level in group, *group.parents:
        with contextlib.suppress(OSError, ValueError):  # No such file, or "max".
            quota, period = map(int, (CGROUPS / level / "cpu.max").read_text().split())
            yield math.ceil(quota / period)
