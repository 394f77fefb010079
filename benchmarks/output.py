"""Writes files without losing any, by the rules of files/output.hpp."""

import contextlib
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path


class Output:
    """Make it before the work. Raises ValueError unless the file can be written, and is new, empty
    or of that kind, and no input. Devices and pipes are written to, and never replaced."""

    def __init__(
        self, path: Path, kind: str, is_of_kind: Callable[[Path], bool], inputs: Iterable[Path] = ()
    ) -> None:
        self._given = path
        self.is_replaced = path.is_file() or not path.exists()
        self._path = Path(os.path.realpath(path)) if self.is_replaced else path
        needed = [self._path] * path.exists() + [self._path.parent] * self.is_replaced
        writable = all(os.access(each, os.W_OK) for each in needed) and self._path.parent.is_dir()
        if not writable or path.is_dir() or (self.is_replaced and self._path.is_symlink()):
            raise ValueError(f"{path}: cannot be written")
        if path.is_file():
            causes: dict[Path | int, str] = dict.fromkeys((1, 2), "takes what the program prints")
            for file, cause in (causes | dict.fromkeys(inputs, "is an input")).items():
                with contextlib.suppress(OSError):
                    if os.path.samestat(os.stat(file), path.stat()):  # noqa: PTH116 - a descriptor
                        self._refuse(cause)
        holds_data = path.is_file() and path.stat().st_size > 0
        if path.is_block_device() or (holds_data and not is_of_kind(path)):
            self._refuse(f"holds something other than {kind}")

    def _refuse(self, cause: str) -> None:
        raise ValueError(f"{self._given} {cause}, and would be overwritten")

    def write(self, contents: bytes) -> None:
        """A file is replaced only once the new one is whole."""
        sys.stdout.flush()
        draft = self._path.with_name(f".part-{secrets.token_hex(8)}")
        try:
            if not self.is_replaced:
                self._path.write_bytes(contents)
                return
            with draft.open("xb") as file:
                if self._path.exists():
                    with contextlib.suppress(OSError):  # Some file systems have no permissions.
                        shutil.copymode(self._path, draft)
                file.write(contents)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)
        except OSError as error:
            raise ValueError(f"{self._given}: cannot be written: {error.strerror}") from None
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()
