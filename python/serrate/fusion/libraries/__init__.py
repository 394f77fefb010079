"""Hooks for the libraries whose methods reach below awkward's operations."""

import sys
from collections.abc import Callable

from serrate import _installation
from serrate._changes import Changes
from serrate.fusion.libraries import coffea, vector

PUT_IN: dict[str, Callable[[Changes], None]] = {
    vector.MODULE: vector.put_in,
    coffea.MODULE: coffea.put_in,
}


def meet(met: set[str]) -> None:
    """Puts in the hooks for those that have been imported, and adds their names."""
    for name, put_in in PUT_IN.items():
        if name not in met and name in sys.modules:
            met.add(name)
            _installation.extend(put_in)
