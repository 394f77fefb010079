"""Plants the faults of mutants.toml one at a time, and checks that the tests catch each.

The sources and the build stay as they are: a changed copy of one file is compiled into one object,
which is linked with the build's others.
"""

from __future__ import annotations

import argparse
import collections
import fnmatch
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

SUITES = {
    "explicit": ("serrate_explicit_tests", 3),
    "fuzz": ("serrate_fuzz_tests", 2),
    "faults": ("serrate_fault_tests", 2),
    "concurrency": ("serrate_concurrency_tests", 16),
    "primitives": ("serrate_primitive_tests", 2),
    "size": ("serrate_size_tests", 2),
}
"""The program of each suite, and its threads."""

FILTERS = {
    "reference": "*reference:*serial",
    "host": "*serial:*openmp",
    "device": "*teams:*cuda",
}
"""The tests that run on each engine."""


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str
    old: str
    new: str
    family: str
    engine: str = "host"
    tests: list[str] = field(default_factory=lambda: ["explicit", "fuzz"])
    source: str = ""
    filter: str = ""

    def mutated(self) -> str | None:
        """The text of the file with the fault, unless the mutant is stale."""
        path = ROOT / self.file
        text = path.read_text() if path.exists() else ""
        return text.replace(self.old, self.new) if text.count(self.old) == 1 else None

    def unit(self) -> Path:
        """The one file to compile."""
        if self.source or self.file.endswith(".cpp"):
            return ROOT / (self.source or self.file)
        folder = "catalog/families" if self.engine == "reference" else "kernels"
        return ROOT / folder / f"{self.family}.cpp"


class Build:
    def __init__(self, folder: Path, seconds: float) -> None:
        self.folder = folder.resolve()
        self.seconds = seconds
        self.commands = json.loads((self.folder / "compile_commands.json").read_text())

    def run(self, command: list[str]) -> str:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(done.stdout + done.stderr)
        return done.stdout

    def compile(self, mutant: Mutant, text: str, work: Path) -> tuple[str, str]:
        """Returns the object that the build has, and the one to link in its place."""
        copy = work / "serrate" / mutant.file
        copy.parent.mkdir(parents=True)
        copy.write_text(text)
        for entry in self.commands:
            command = shlex.split(entry["command"])
            on_device = "-DSERRATE_FOR_KOKKOS" in command
            if Path(entry["file"]) != mutant.unit() or on_device != (mutant.engine == "device"):
                continue
            command = [word for word in command if word != "--coverage"]
            place = command.index("-o") + 1
            original, command[place] = command[place], str(work / "mutant.o")
            if mutant.file.endswith(".cpp"):
                command[command.index("-c") + 1] = str(copy)
            self.run([command[0], f"-I{work}", *command[1:]])
            return original, command[place]
        raise RuntimeError(f"this build does not compile {mutant.unit()} for {mutant.engine}")

    def link(self, program: str, family: str, objects: tuple[str, str], to: Path) -> None:
        """Leaves out the other families. Coming first, the mutant's inline functions win."""
        line = self.run(["ninja", "-t", "commands", "-s", f"bin/{program}"])
        command = shlex.split(next(part for part in line.split("&&") if " -o " in part))
        command[command.index("-o") + 1] = str(to)
        others = re.compile(rf".*/(families|generators)/(?!{family}\.cpp).*\.o")
        kept = [
            word
            for word in command[1:]
            if Path(word) != Path(objects[0]) and not others.fullmatch(word)
        ]
        self.run([command[0], objects[1], *kept])

    def first_failure(self, program: Path, threads: int, tests: str, work: Path) -> str | None:
        """The test that fails, crashes or hangs."""
        settings = {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}
        command = [str(program), "--gtest_fail_fast", f"--gtest_filter={tests}"]
        with (work / "log").open("w+", errors="replace") as log:
            try:
                done = subprocess.run(
                    command, env=os.environ | settings, stdout=log, stderr=log, timeout=self.seconds
                )
                if done.returncode == 0:
                    return None
            except subprocess.TimeoutExpired:
                pass
            log.seek(0)
            text = log.read()
        failed = re.findall(r"\[  FAILED  \] ([^\s,]+\.[^\s,]+)", text)
        started = re.findall(r"\[ RUN      \] (\S+)", text)
        if not started:
            raise RuntimeError(text)
        return str(failed[0] if failed else started[-1])

    def judge(self, mutant: Mutant, text: str, work: Path) -> tuple[str, str]:
        objects = self.compile(mutant, text, work)
        for suite in mutant.tests:
            program, threads = SUITES[suite]
            self.link(program, mutant.family, objects, work / program)
            tests = mutant.filter or FILTERS[mutant.engine]
            start = time.monotonic()
            test = self.first_failure(work / program, threads, tests, work)
            if test is None:
                continue
            hung = time.monotonic() - start >= self.seconds
            if hung:  # The tests before it may have used the time up.
                test = self.first_failure(work / program, threads, test, work)
                if test is None:
                    raise RuntimeError(f"{suite} needs more than {self.seconds} seconds")
            if self.first_failure(self.folder / "bin" / program, threads, test, work):
                raise RuntimeError(f"{test} fails without the fault too")
            return "caught", f"{test} hangs" if hung else test
        return "MISSED", ""


def outcome_of(mutant: Mutant, build: Build | None) -> tuple[str, str]:
    text = mutant.mutated()
    if text is None:
        return "STALE", f"{mutant.file} does not have the text exactly once"
    if build is None:
        return "current", ""
    with tempfile.TemporaryDirectory() as work:
        try:
            return build.judge(mutant, text, Path(work))
        except RuntimeError as error:
            return "BROKEN", str(error)[:2000]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, nargs="?", help="a build folder; without one, only list stale faults")
    add("--only", action="append", metavar="GLOB", help="the faults with such a name or file")
    add("--seconds", type=float, default=600, help="after which tests count as hung (600)")
    options = parser.parse_args()

    listed = tomllib.loads(Path(__file__).with_name("mutants.toml").read_text())
    mutants = [
        Mutant(name, **fields)
        for name, fields in listed.items()
        if any(fnmatch.filter([name, fields["file"]], glob) for glob in options.only or ["*"])
    ]
    if not mutants:
        parser.error("no fault has such a name or file")
    build = Build(options.build, options.seconds) if options.build else None
    if build:
        programs = {SUITES[suite][0] for mutant in mutants for suite in mutant.tests}
        subprocess.run(["cmake", "--build", build.folder, "--target", *programs], check=True)

    counts: collections.Counter[str] = collections.Counter()
    for mutant in mutants:
        outcome, detail = outcome_of(mutant, build)
        counts[outcome] += 1
        print(f"{outcome:8}{mutant.name}  {detail}".rstrip(), flush=True)
    print(", ".join(f"{count} {outcome.lower()}" for outcome, count in counts.most_common()))
    return int(any(outcome.isupper() for outcome in counts))


if __name__ == "__main__":
    sys.exit(main())
