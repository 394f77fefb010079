"""Applies the repairs that the installed awkward needs, and takes them out again."""

import functools

from serrate import _changes, _repairs, _usage, _versions


class Mending:
    def __init__(self) -> None:
        self.in_force: dict[str, str] = {}
        """The summary of each repair, by name."""
        self.why_not: dict[str, str] = {}
        self._changes: list[_changes.Changes] = []

    def apply(self, repair: _repairs.Repair) -> None:
        """All its patches, or none. On an unseen release it must fit, and be seen to work."""
        is_seen = _versions.found()[0] in _versions.SEEN_AWKWARD
        if not is_seen and not all(patch.fits() for patch in repair.patches):
            self.why_not[repair.name] = "this awkward lacks a part that the repair patches"
            return
        self._changes.append(_changes.Changes())
        for patch in repair.patches:
            self._changes[-1].wrap(*patch.place(), patch.replace)
        if is_seen or _passes_once_applied(repair):
            self.in_force[repair.name] = repair.summary
        else:
            self._changes.pop().undo()
            self.why_not[repair.name] = "the repair does not mend this awkward"

    def undo(self) -> None:
        while self._changes:
            self._changes.pop().undo()


@functools.cache
@_usage.uncounted()
def _passes_once_applied(repair: _repairs.Repair) -> bool:
    return repair.passes()
