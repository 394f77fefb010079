"""What a user may do with an array `x`, and with an array `y` that was meant to have its shape."""

import copy
import pickle

import awkward as ak
import numpy as np


def beside(x, data):
    return ak.to_backend(data, ak.backend(x))


def at_each_axis(function, **options):
    name = function.__name__ + "".join(f", {key}={value}" for key, value in options.items())
    return {
        f"{name}, axis={axis}": lambda x, y, axis=axis: function(x, axis=axis, **options)
        for axis in (0, 1, -1, -2)
    }


def on_both(function, **options):
    return {
        f"{function.__name__} of both, axis={axis}": (
            lambda x, y, axis=axis: function([x, y], axis=axis, **options)
        )
        for axis in (0, 1, -1)
    }


def sliced(where):
    return lambda x, y: x[where]


def sliced_by_array(where, *before):
    return lambda x, y: x[(*before, beside(x, where))]


def alone(function, *arguments, **options):
    return lambda x, y: function(x, *arguments, **options)


def unique(x):
    return ak._do.unique(x.layout, -1)


def is_unique(x, axis):
    return ak._do.is_unique(x.layout, axis)


REDUCERS = ak.sum, ak.prod, ak.any, ak.count, ak.count_nonzero, ak.min, ak.argmax, ak.std
RESHAPERS = ak.num, ak.flatten, ak.local_index, ak.is_none, ak.drop_none, ak.firsts, ak.singletons
ORDERINGS = ak.sort, ak.argsort, is_unique
SLICES = np.s_[
    0, -1, 1:, ::-2, (..., 0), (..., None), "x", np.s_[:, 0], np.s_[:, -1], np.s_[:, 1:],
    np.s_[:, ::-1], np.s_[:, :, :1], np.s_[..., 1::2], np.s_[:, [0, 1], [1, 0]],
]  # fmt: skip

OPERATIONS = {
    **{
        name: operation
        for function in (*REDUCERS, *RESHAPERS, *ORDERINGS, ak.to_regular, ak.from_regular)
        for name, operation in at_each_axis(function).items()
    },
    **at_each_axis(ak.argmin, keepdims=True),
    **at_each_axis(ak.pad_none, target=3),
    **at_each_axis(ak.pad_none, target=2, clip=True),
    **at_each_axis(ak.fill_none, value=0),
    **at_each_axis(ak.combinations, n=2),
    **at_each_axis(ak.argcombinations, n=2, replacement=True),
    **on_both(ak.concatenate),
    **on_both(ak.cartesian),
    **on_both(ak.argcartesian, nested=True),
    **{f"x[{where}]": sliced(where) for where in SLICES},
    **{
        function.__name__: alone(function)
        for function in (
            *(ak.to_packed, ak.to_numpy, ak.ravel, ak.run_lengths, ak.ones_like, ak.nan_to_none),
            *(ak.validity_error, ak.to_buffers, ak.to_list, ak.max, ak.argmin, ak.mean, unique),
            *(ak.merge_union_of_records, ak.merge_option_of_records, repr, copy.deepcopy),
        )
    },
    "an index": sliced_by_array([0, -1, 0]),
    "an index with None": sliced_by_array([0, None, -1]),
    "an inner index": sliced_by_array([0, -1], slice(None)),
    "an inner index with None": sliced_by_array([None, 0], slice(None)),
    "a flat mask": lambda x, y: x[beside(x, np.arange(len(x)) % 3 != 1)],
    "its own mask": lambda x, y: x[x > 0],
    "the other's mask": lambda x, y: x[y > 0],
    "as a mask": lambda x, y: y[x > 0],
    "as a subscript": lambda x, y: y[x],
    "as an index": lambda x, y: y[ak.values_astype(x, np.int64)],
    "a jagged index": lambda x, y: x[ak.local_index(y)],
    "a jagged index with None": lambda x, y: x[ak.argmax(y, axis=-1, keepdims=True)],
    "as counts": lambda x, y: ak.unflatten(ak.flatten(y), ak.num(x)),
    "unflatten": lambda x, y: ak.unflatten(x, 1, axis=-1),
    "a ufunc": lambda x, y: x + y,
    "a comparison": lambda x, y: x == y,
    "broadcast": lambda x, y: ak.broadcast_arrays(x, beside(x, np.arange(len(x)))),
    "zip": lambda x, y: ak.zip([x, y]),
    "with_field": lambda x, y: ak.with_field(x, y, "z"),
    "where": lambda x, y: ak.where(y > 0, x, y),
    "mask": lambda x, y: ak.mask(x, y > 0),
    "array_equal": ak.array_equal,
    "merge": lambda x, y: ak.concatenate([x, beside(x, [1.5, None, [2]])]),
    "enforce_type": lambda x, y: ak.enforce_type(x, ak.to_packed(y[:, None][:, 0]).type.content),
    "pickle": lambda x, y: pickle.loads(pickle.dumps(x)),
}
