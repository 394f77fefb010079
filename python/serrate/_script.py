"""Serves each process of a script that `python -m serrate` runs."""

import dataclasses
from pathlib import Path

from serrate import _check, _children, _installation, _ledger, _profile
from serrate.fusion import endless


@dataclasses.dataclass(frozen=True)
class Service:
    """The options of the command."""

    any_version: bool
    fuses: bool
    ledger: _ledger.Ledger | None
    profiles: Path | None
    """The folder for the profiles of the children."""

    def begin(self) -> None:
        """Here, and in the processes that this one starts."""
        global _has_begun
        if _has_begun:
            return
        _has_begun = True
        if self.ledger is not None:
            self.ledger.sign_in()
            endless.end()  # A child may have installed Serrate as it imported the main module.
            _installation.check_with(_check.Checker(self.ledger))
        _installation.hold(_installation.FOR_GOOD, any_version=self.any_version)
        if self.fuses:
            endless.begin()
        if self.profiles is not None:
            _profile.collect_in(self.profiles)
        _children.pass_on_early(__name__, self.begin)


_has_begun = False
