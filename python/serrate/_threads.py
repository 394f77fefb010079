"""How many threads the cpu backend uses unless it is told."""

import contextlib
import ctypes
import math
import operator
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MOST = 4096

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")
MAPS = Path("/proc/self/maps")

_BINDING = "OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"


def default_count() -> int:
    return _wanted_count() or processors()


def _wanted_count() -> int | None:
    """OMP_NUM_THREADS, if it starts with a positive number."""
    wanted = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return min(int(wanted), MOST) if wanted.isdecimal() and int(wanted) > 0 else None


is_chosen = _wanted_count() is not None
"""Whether the user has given a number, which a pool's worker then keeps."""


def checked(count: int) -> int:
    if not 1 <= operator.index(count) <= MOST:
        raise ValueError(f"a count of threads must be from 1 to {MOST}, not {count}")
    return count


def processors() -> int:
    """Those that we may use, within our CPU quota."""
    if sys.platform == "linux":
        return min([len(unbound_processors() or os.sched_getaffinity(0)), *_quotas()])
    return os.cpu_count() or 1


def unbound_processors() -> set[int] | None:
    """If OpenMP is told to bind threads, the processors that this one had before it was bound.

    The OpenMP of any library does that as it is loaded. Its places are all that it found.
    """
    if sys.platform != "linux" or not any(map(os.environ.get, _BINDING)):
        return None
    numbers = os.sched_getaffinity(0)
    for file in set(re.findall(r"/.*/lib[gi]?omp[^/]*\.so[^/\n]*", MAPS.read_text())):
        with contextlib.suppress(OSError, AttributeError):
            openmp = ctypes.CDLL(file)
            for place in range(openmp.omp_get_num_places()):
                own = (ctypes.c_int * openmp.omp_get_place_num_procs(place))()
                openmp.omp_get_place_proc_ids(place, own)
                numbers.update(own)
    return numbers


def _quotas() -> Iterator[int]:
    """The limits, in processors, of our cgroups and of those above them."""
    try:
        memberships = [line.split(":", 2) for line in MEMBERSHIP.read_text().splitlines()]
    except OSError:
        return
    for _, controllers, group in memberships:
        if controllers and "cpu" not in controllers.split(","):
            continue
        # Version 1 has a tree for each set of controllers. A container sees its own as the top.
        files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
        own = Path(group.lstrip("/"))
        for level in own, *own.parents:
            with contextlib.suppress(OSError, ValueError):  # No such file, or "max".
                text = " ".join((CGROUPS / controllers / level / x).read_text() for x in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield math.ceil(quota / period)
