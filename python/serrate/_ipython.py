"""`%load_ext serrate`, and the cell magic `%%fuse`."""

from typing import Any

from serrate import _installation
from serrate.fusion import scopes


def load(shell: Any) -> None:
    def fuse(line: str, cell: str) -> None:
        """Run the cell within `serrate.fuse()`."""
        if line.strip():
            raise ValueError(f"%%fuse takes no arguments, and not {line!r}")
        with scopes.Block():
            outcome = shell.run_cell(cell)
        if outcome.error_before_exec or outcome.error_in_exec:
            raise _Shown

    _installation.hold(_installation.FOR_GOOD, any_version=False)
    shell.register_magic_function(fuse, magic_kind="cell")


class _Shown(Exception):
    """Fails the cell, whose own error the shell has shown."""

    def _render_traceback_(self) -> list[str]:
        return []
