"""Those of the operations that Polars has as one expression on lists."""

import awkward as ak
import polars as pl

_X = pl.col("x")

EXPRESSIONS = {
    "sum": _X.list.sum(),
    "argmin": _X.list.arg_min(),
    "sort": _X.list.sort(),
    "filter": _X.list.filter(pl.element() > 0.5),
    "gather": _X.list.gather(pl.col("index")),
    "first": _X.list.first(),
    "concat": _X.list.concat(pl.col("y")),
    "unique": pl.col("few").list.unique(),
    "x*2+y": _X * 2 + pl.col("y"),
    "any": pl.col("bools").list.any(),
    "all": pl.col("bools").list.all(),
    "drop_none": pl.col("optional").list.drop_nulls(),
}


def frame_of(inputs: dict[str, ak.Array]) -> pl.DataFrame:
    columns = {name: ak.to_arrow(x, extensionarray=False) for name, x in inputs.items()}
    return pl.DataFrame(columns)


def array_of(result: pl.DataFrame, operation: str) -> ak.Array:
    series = result.to_series()
    if operation == "unique":  # Polars promises no order.
        series = series.list.sort()
    return ak.from_arrow(series.to_arrow())
