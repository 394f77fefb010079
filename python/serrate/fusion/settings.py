"""What can be switched. None of it changes a result."""

import dataclasses
import os

from serrate import _extension


@dataclasses.dataclass
class Settings:
    """Tests change the fields of `current`, between scopes."""

    share: bool = True
    """Equal steps are one step."""
    narrowed_share: float = 0.5
    compose: bool = True
    sink: bool = True
    hoist: bool = True
    compact: bool = True
    """Those five are the passes of plans/passes/passes.hpp."""
    least_preselected_work: float = 4e6
    """For plans/preselection.hpp. It takes about a millisecond."""
    keep: bool = True
    """A run keeps the columns that live arrays still need."""
    morsel_rows: int = 0
    """The most rows of a morsel, if not 0."""
    device_on_host: _extension.Extension | None = None
    """A module that runs the plans of the cpu backend as a device would."""


current = Settings()


def is_enabled() -> bool:
    return os.environ.get("SERRATE_FUSE") != "0"
