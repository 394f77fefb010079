"""Reads known_differences.toml and fused_differences.toml, and holds tests to them."""

import dataclasses
import fnmatch
import importlib.metadata
import importlib.util
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import pytest
from packaging.requirements import Requirement


@dataclasses.dataclass(frozen=True)
class Difference:
    tests: list[str]
    reason: str
    error: str
    absent: str | None = None
    installed: str | Sequence[str] = ()
    """Requirements, such as "awkward>=2.16" for a release. All must be met."""

    def applies(self) -> bool:
        if self.absent and is_importable(self.absent):
            return False
        wanted = [self.installed] if isinstance(self.installed, str) else self.installed
        return all(is_installed(Requirement(text)) for text in wanted)

    def judge(self, report: pytest.TestReport | pytest.CollectReport, raised: str) -> None:
        """Makes the listed failure an expected one, and a pass a failure."""
        if report.passed:
            report.outcome = "failed"
            report.longrepr = f"passes, but is listed as a known difference: {self.reason}"
        elif report.failed and re.search(self.error, raised, re.DOTALL):
            report.outcome = "skipped"
            report.longrepr = (report.nodeid, 0, self.reason)
            report.wasxfail = self.reason


def is_importable(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:
        return False


def is_installed(requirement: Requirement) -> bool:
    try:
        return importlib.metadata.version(requirement.name) in requirement.specifier
    except importlib.metadata.PackageNotFoundError:
        return False


class KnownDifferences:
    def __init__(self, text: str) -> None:
        listed = [Difference(**entry) for entry in tomllib.loads(text)["difference"]]
        self._differences = [d for d in listed if d.applies()]

    @classmethod
    def read(cls, *, fused: bool = False) -> "KnownDifferences":
        """If both files list a test, the entry for scopes counts."""
        names = [*["fused_differences.toml"] * fused, "known_differences.toml"]
        return cls("".join(Path(__file__).with_name(x).read_text(encoding="utf-8") for x in names))

    def find(self, node: str) -> Difference | None:
        for difference in self._differences:
            for pattern in difference.tests:
                if fnmatch.fnmatchcase(node, pattern.replace("[", "[[]")):
                    return difference
        return None
