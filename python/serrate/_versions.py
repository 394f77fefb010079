"""The releases of awkward and awkward-cpp: those installed, and those that Serrate has seen."""

import functools
import importlib.metadata
import re

import awkward

SEEN_AWKWARD = ("2.15.1", "2.16.0")
SEEN_AWKWARD_CPP = ("59", "60")
"""Upstream's suites pass on these, so they need no quick test."""


@functools.cache
def found() -> tuple[str, str]:
    """The versions of awkward and awkward-cpp. To read the second takes a millisecond."""
    return awkward.__version__, importlib.metadata.version("awkward-cpp")


def series() -> tuple[int, ...]:
    """The first two numbers of awkward's version."""
    return tuple(map(int, re.findall(r"\d+", found()[0])[:2]))
