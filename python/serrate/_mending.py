"""Applies the repairs that the installed awkward needs."""

import functools

from serrate import _changes, _repairs, _usage, _versions


class Mending:
    def __init__(self, changes: _changes.Changes, any_version: bool) -> None:
        self.in_force: dict[str, str] = {}
        """The summary of each repair, by name."""
        self.why_not: dict[str, str] = {}
        self._changes, self._any_version = changes, any_version

    def apply(self, repair: _repairs.Repair) -> None:
        """All its patches, or none. On an unseen release it must fit, and be seen to work."""
        is_seen = _versions.found()[0] in _versions.SEEN_AWKWARD
        if not is_seen and not all(patch.fits() for patch in repair.patches):
            self.why_not[repair.name] = "this awkward lacks a part that the repair patches"
            return
        own = _changes.Changes()
        try:
            for patch in repair.patches:
                own.wrap(*patch.place(), patch.replace)
            works = is_seen or _passes_once_applied(repair, self._any_version)
        except BaseException:
            own.undo()
            raise
        if works:
            self._changes.extend(own)
            self.in_force[repair.name] = repair.summary
        else:
            own.undo()
            self.why_not[repair.name] = "the repair does not mend this awkward"


@functools.cache
@_usage.uncounted()
def _passes_once_applied(repair: _repairs.Repair, _any_version: bool) -> bool:
    """A repair may need a kernel that only `any_version` serves."""
    return repair.passes()
