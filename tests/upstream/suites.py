"""Upstream's test suites, and the source distributions that hold them."""

import dataclasses
import hashlib
import importlib.metadata
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HASHES = {
    ("awkward", "2.15.1"): "02c121f260fcc5965fca6ed5dd8b5e502c977ea893943265dcbbbb5ccc5bc343",
    ("awkward", "2.16.0"): "5ac94ccbae1cde411dd7fb7e5b3a910bd847330d6af32e44d9be9de408a17f0b",
    ("awkward_cpp", "59"): "4fb41567fc36ac2791630a138172abc4ea2875aa109055eaf7bfc6538455f5ab",
    ("awkward_cpp", "60"): "573e0e03723ac45d983885038151da6846b4ae29831dd6165dad72aab94a5daf",
    ("coffea", "2026.9.0"): "7dfc1b54d9d1533c8a5bd8a5786d13272ea1a170b0817061d4478f721aedae04",
    ("uproot", "5.7.9"): "8da40eb74b3d6b5bbd22b2c17f96ed94c0e1241f57991c6f941954032beeec6e",
    ("vector", "1.9.1"): "7244d717f2dcbc03b27ac13db1d23018f1b9c8228ce1d0b485b432b249c6d5ca",
}
"""The SHA-256 of the source distribution of each release."""


@dataclasses.dataclass(frozen=True)
class Distribution:
    """That of the installed release of a project."""

    project: str

    @property
    def version(self) -> str:
        return importlib.metadata.version(self.project)

    @property
    def sha256(self) -> str:
        if (self.project, self.version) not in HASHES:
            raise SystemExit(f"add the hash of {self.project}-{self.version}.tar.gz to {__file__}")
        return HASHES[self.project, self.version]

    def unpack(self, deps: Path) -> Path:
        """Its folder in `deps`. Needs no network if the folder or the archive is there."""
        folder = deps / f"{self.project}-{self.version}"
        if folder.is_dir():
            return folder
        deps.mkdir(parents=True, exist_ok=True)
        archive = deps / f"{folder.name}.tar.gz"
        with tempfile.TemporaryDirectory(dir=deps) as scratch:
            if not archive.exists():
                self._download(deps, Path(scratch) / "requirements.txt")
            if hashlib.sha256(archive.read_bytes()).hexdigest() != self.sha256:
                raise SystemExit(f"{archive} does not have the SHA-256 {self.sha256}; delete it")
            with tarfile.open(archive) as contents:
                contents.extractall(scratch, filter="data")
            (Path(scratch) / folder.name).rename(folder)
        return folder

    def _download(self, deps: Path, requirements: Path) -> None:
        requirements.write_text(f"{self.project}=={self.version} --hash=sha256:{self.sha256}\n")
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        options = ["--no-binary", self.project, "--dest", str(deps), "-r", str(requirements)]
        if subprocess.run(pip + options, check=False).returncode != 0:
            raise SystemExit(f"could not download {self.project}-{self.version}.tar.gz to {deps}")


AWKWARD = Distribution("awkward")
AWKWARD_CPP = Distribution("awkward_cpp")


@dataclasses.dataclass(frozen=True)
class Suite:
    distribution: Distribution
    folders: tuple[str, ...]
    options: tuple[str, ...]
    left_out: str | None = None
    """A file of tests is left out if its text matches this regular expression."""


# Generated tests run in less time than pytest takes to rewrite their assertions, or a further
# worker to collect them.
_KERNELS = Suite(
    AWKWARD_CPP, ("tests-cpu-kernels", "tests-cpu-kernels-explicit"), ("--assert=plain",)
)

CPU_SUITES = {
    "kernels-reference": _KERNELS,
    "kernels-openmp": _KERNELS,
    "awkward": Suite(AWKWARD, ("tests",), ("-n", "auto")),
    "awkward-fused": Suite(AWKWARD, ("tests",), ("-n", "auto")),
}
GPU_SUITES = {
    "cuda": Suite(AWKWARD, ("tests-cuda",), ("-n", "auto")),
    "cuda-kernels": Suite(AWKWARD, ("tests-cuda-kernels",), ("--assert=plain", "-n", "2")),
}

_ONLINE = r"skhep_testdata|RangeHTTPServer|mark\.(network|xrootd)|(root|s3|ssh)://"
_FIXTURES = "http_server|xrootd_server|reset_classes|tests_directory"
"""Those of uproot's conftest.py, which cannot be imported without its packages for the network."""
_WITHOUT_PLUGINS = "-n", "auto", "-W", "ignore::pytest.PytestConfigWarning"
_LIBRARIES = {
    name: Suite(Distribution(name), ("tests",), (*_WITHOUT_PLUGINS, *options), left_out)
    for name, options, left_out in [
        ("vector", ("-m", "not (cuda or numba or sympy)"), "papermill"),
        (
            "coffea",
            ("-m", "not (network or dask_client)", "-k", "not (dask or dak)"),
            "pyinstrument",
        ),
        ("uproot", ("--noconftest",), f"{_ONLINE}|{_FIXTURES}"),
    ]
}
LIBRARY_SUITES = {f"{name}{x}": suite for name, suite in _LIBRARIES.items() for x in ("", "-fused")}
"""The tests of libraries on awkward that need no network. They need .ci/coffea.txt."""

SUITES = CPU_SUITES | GPU_SUITES | LIBRARY_SUITES
