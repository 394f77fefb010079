"""Finds parts of awkward by name: "index:Index.ptr" is `awkward.index.Index.ptr`."""

import pkgutil
from typing import Any


def resolve(part: str) -> Any:
    """Raises ImportError or AttributeError if the installed awkward has no such part."""
    return pkgutil.resolve_name(f"awkward.{part}")


def place(target: str) -> tuple[object, str]:
    """The class or module that has the target, and its name there."""
    module, _, path = target.partition(":")
    owner, _, name = path.rpartition(".")
    return resolve(f"{module}:{owner}"), name
