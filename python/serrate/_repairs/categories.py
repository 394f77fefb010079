"""The validity of a categorical array, whose categories must all differ."""

from collections.abc import Hashable

import awkward as ak

from serrate._repairs.layouts import Layout, has_values, is_text
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import layout_of


def _frozen(value: object) -> Hashable:
    if isinstance(value, dict):
        return frozenset((name, _frozen(field)) for name, field in value.items())
    return (type(value), *map(_frozen, value)) if isinstance(value, list | tuple) else value


def _comparing_whole_categories(original: Function, self: Layout, path: str) -> str:
    """Awkward asks that the numbers within lists and records differ too."""
    content = self.content
    is_plain = is_text(content) or (content.is_leaf and content.purelist_depth == 1)
    if self.parameter("__array__") != "categorical" or is_plain or not has_values(self):
        return original(self, path)  # type: ignore[no-any-return]
    error: str = original(self.copy(parameters=None), path)
    if error or len(set(map(_frozen, content.to_list()))) == content.length:
        return error
    return f'at {path} ("{type(self)}"): __array__ = "categorical" requires contents to be unique'


def _accepts_lists() -> bool:
    index, categories = ak.index.Index64([0, 1]), layout_of([["a", "b"], ["a", "c"]])
    parameters = {"__array__": "categorical"}
    return bool(ak.is_valid(ak.contents.IndexedArray(index, categories, parameters=parameters)))


CATEGORIES = Repair(
    "categories",
    "is_valid takes categories that are lists or records as wholes",
    _accepts_lists,
    {
        f"contents:{kind}Array._validity_error": _comparing_whole_categories
        for kind in ("Indexed", "IndexedOption")
    },
)
