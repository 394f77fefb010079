"""Says what is in use, and why the rest is not."""

import dataclasses
import sys

from serrate import _extension, _hooks, _installation, _versions
from serrate.fusion import scopes


@dataclasses.dataclass(frozen=True, kw_only=True)
class Info:
    """The state of Serrate in this process. `print` shows it as a table."""

    awkward: str
    """The version of awkward."""
    awkward_cpp: str
    """The version of awkward-cpp."""
    installed: bool
    backends: tuple[str, ...]
    """Those of "cpu" and "cuda" that Serrate serves now."""
    why_not: dict[str, str]
    """For each backend, kernel or hook that it does not serve, the reason. So too for a repair
    that this awkward needs and cannot take, and for "serrate.fuse"."""
    repairs: dict[str, str]
    """What each repair in force mends, by name."""
    threads: int
    """The most that a call on the `cpu` backend uses."""
    scratch_bytes: int
    """Kept between calls, on both backends together."""

    def __str__(self) -> str:
        rows = {
            "awkward": f"{self.awkward}, with awkward-cpp {self.awkward_cpp}",
            **dict.fromkeys(self.backends, "served"),
            **{name: f"not served: {reason}" for name, reason in self.why_not.items()},
            **{name: f"repaired: {summary}" for name, summary in self.repairs.items()},
            "threads": str(self.threads),
            "scratch": f"{self.scratch_bytes / 2**20:.1f} MiB",
        }
        width = max(map(len, rows))
        return "\n".join(f"{name:{width}}  {text}" for name, text in rows.items())


def info() -> Info:
    """What Serrate serves, and why not the rest. It tries the GPU only once CuPy is imported."""
    installation = _installation.current()
    why_not = {}
    for backend, hook in ("cpu", _hooks.HOST_KERNELS), ("cuda", _hooks.CUDA_KERNELS):
        if backend == "cuda" and not _extension.has_cuda():
            why_not[backend] = "this build of Serrate has no CUDA; serrate[cuda] adds it"
        elif installation is None:
            why_not[backend] = "serrate.install() has not been called"
        elif hook not in installation.match.hooks:
            why_not[backend] = "this awkward calls its kernels in another way"
        elif backend == "cuda" and (obstacle := _gpu_obstacle()):
            why_not[backend] = obstacle
    if reason := scopes.why_not():
        why_not["serrate.fuse"] = reason
    repairs = {}
    if installation is not None:
        why_not |= installation.match.why_not | installation.mending.why_not
        repairs = dict(installation.mending.in_force)
    version, cpp = _versions.found()
    return Info(
        awkward=version,
        awkward_cpp=cpp,
        installed=installation is not None,
        backends=tuple(backend for backend in ("cpu", "cuda") if backend not in why_not),
        why_not=why_not,
        repairs=repairs,
        threads=_extension.host.threads(),
        scratch_bytes=sum(module.scratch_bytes() for module in _extension.loaded()),
    )


def _gpu_obstacle() -> str | None:
    if "cupy" not in sys.modules:
        return "CuPy has not been imported, so the GPU has not been tried"
    try:
        _extension.cuda()
    except RuntimeError as error:
        return str(error)
    return None
