"""What awkward's operations mean, as steps on values.

A function here has the name and the parameters of awkward's, after a `Lowering`. It gets values in
place of arrays, and an `axis` that is None or counts from 0. It is called only with arguments whose
types awkward accepts, and raises `UnfusableError` for those that it does not cover. The types and
parameters of results are awkward's: `conform` checks that a value fits them.
"""

from serrate.fusion.lowering import (
    arithmetic,
    merging,
    missing,
    records,
    reducers,
    structure,
    tuples,
)
from serrate.fusion.lowering.common import FUNCTIONS

__all__ = [
    "FUNCTIONS",
    "arithmetic",
    "merging",
    "missing",
    "records",
    "reducers",
    "structure",
    "tuples",
]
