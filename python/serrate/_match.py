"""Decides which hooks and kernels Serrate serves on the installed awkward."""

import dataclasses
import functools

from serrate import _hooks, _kernels, _upstream, _usage, _versions


@dataclasses.dataclass(frozen=True)
class Match:
    hooks: tuple[_hooks.Hook, ...]
    foreign_kernels: frozenset[_kernels.Key]
    """Those that stay awkward's."""
    passes_offsets: bool
    """How awkward groups the strings to sort: see `_string_groups`."""
    why_not: dict[str, str]
    """The reason for each hook and kernel that stays awkward's, by name."""


def compare(any_version: bool) -> Match:
    """Serrate must not be installed. `any_version` serves the kernels that no sample reaches."""
    versions = version, cpp = _versions.found()
    if version in _versions.SEEN_AWKWARD and cpp in _versions.SEEN_AWKWARD_CPP:
        return Match(_hooks.wanted(), frozenset(), _versions.series() >= (2, 16), {})
    return examine(versions, _hooks.wanted(), any_version)


@functools.cache
@_usage.uncounted()
def examine(versions: tuple[str, str], wanted: tuple[_hooks.Hook, ...], any_version: bool) -> Match:
    """Compares sources and signatures, and runs the quick test, once for those arguments."""
    from serrate import _quick_test  # The releases that Serrate has seen need not load it.

    why_not = {}
    for hook in wanted if versions[0] not in _versions.SEEN_AWKWARD else ():
        if hook.found_digest() not in hook.digests.split():
            why_not[hook.name] = "this awkward's code differs"
        elif not _quick_test.hook_passes(hook.target):
            why_not[hook.name] = "it fails the quick test against awkward's own"
    hooks = tuple(hook for hook in wanted if hook.name not in why_not)
    if _hooks.HOST_KERNELS not in hooks:  # The quick test records the calls in the same place.
        hooks = tuple(hook for hook in hooks if hook is not _hooks.CUDA_KERNELS)
        return Match(hooks, frozenset(_kernels.signatures()), False, why_not)

    foreign = {key for key in _upstream.table() if not _upstream.has_our_signature(key)}
    why_not |= {key[0]: "Serrate has no kernel to match" for key in sorted(foreign, key=str)}
    findings = _quick_test.test_kernels(frozenset(foreign))
    left_out = {
        name: f"it fails the quick test against awkward's own: {difference}"
        for name, difference in findings.failed.items()
    }
    if not any_version:
        left_out |= dict.fromkeys(findings.unreached, "the quick test does not reach it")
    foreign |= {key for key in _kernels.signatures() if key[0] in left_out}
    return Match(hooks, frozenset(foreign), findings.passes_offsets, left_out | why_not)
