"""Draws one expression. Many do not suit their arrays, and `drafting` drops those."""

DTYPES = """bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64
    complex64 complex128""".split()

UNARY = """negative absolute square sign sqrt exp sin cosh log1p floor isnan isfinite
    logical_not invert signbit""".split()
BINARY = """maximum minimum hypot arctan2 copysign logical_and logical_xor fmod divmod
    right_shift""".split()
OPERATORS = [
    "+",
    "+",
    "-",
    "*",
    "*",
    "/",
    "//",
    "%",
    "**",
    "<",
    "<=",
    ">",
    ">",
    "==",
    "!=",
    "&",
    "|",
    "^",
]
REDUCERS = """sum prod min max argmin argmax any all count count_nonzero mean""".split()


class Drawer:
    """Fills the names in braces of a template. `{a}` is an array, and `{b}` often a relative."""

    def __init__(self, rng, arrays, relatives):
        self._rng, self._arrays, self._relatives = rng, arrays, relatives
        names = list(arrays)
        self._first = rng.choice(names[-4:] if rng.random() < 0.6 else names)

    @property
    def first(self):
        return self._first

    def __getitem__(self, name):
        rng, array = self._rng, self._arrays[self._first]
        if name == "a":
            return self._first
        if name in ("b", "c"):
            return rng.choice(
                self._relatives[self._first] if rng.random() < 0.8 else list(self._arrays)
            )
        if name == "field":
            return repr(rng.choice(array.fields or ["x"]))
        if name == "axis":
            return rng.choice([1, 1, -1, -1, rng.randint(0, abs(array.ndim))])
        if name == "operand":
            return self["b"] if rng.random() < 0.5 else self["number"]
        if name == "range":
            bounds = (rng.choice(["", "", 0, 1, 2, -1, -2, 5]) for _ in range(2))
            return ":".join(map(str, [*bounds, rng.choice(["", "", "", 2, -1, -2])]))
        if name == "values":
            return [rng.randint(-2, 4) for _ in range(len(array))]
        if name == "places":
            return [rng.randint(-len(array), len(array)) for _ in range(rng.randint(0, 4))]
        return rng.choice(_CHOICES[name])


_CHOICES = {
    "number": ["0", "1", "2", "-1", "0.5", "2.0", "True", "np.float32(1.5)", "np.int8(2)"],
    "rank": [0, 0, 1, -1, -2],
    "count": [0, 1, 2, 3],
    "flag": [True, False],
    "dtype": DTYPES,
    "unary": UNARY,
    "binary": BINARY,
    "operator": OPERATORS,
    "reducer": REDUCERS,
    "extreme": ["argmin", "argmax"],
    "nested": [None, True, False, [0]],
    "name": ["'x'", "'y'", "'z'", "('x', 'y')"],
    "width": [1, 2, 2, 3],
}

TEMPLATES = {
    "ufunc": [
        "np.{unary}({a})",
        "np.{binary}({a}, {operand})",
        "{a} {operator} {operand}",
        "{number} {operator} {a}",
        "{a} {operator} {b}",
    ],
    "where": ["ak.where({a} > {number}, {operand}, {operand})", "ak.where({a}, {b}, {c})"],
    "values_astype": ["ak.values_astype({a}, np.dtype('{dtype}'))"],
    "nan_to_num": [
        "ak.nan_to_num({a})",
        "ak.nan_to_num({a}, nan={number}, posinf=7, neginf=-np.inf)",
    ],
    "isclose": ["ak.isclose({a}, {operand}, atol=0.6, equal_nan={flag})"],
    "zeros_like": ["ak.zeros_like({a})", "ak.zeros_like({a}, dtype=np.dtype('{dtype}'))"],
    "ones_like": ["ak.ones_like({a})"],
    "full_like": [
        "ak.full_like({a}, {number})",
        "ak.full_like({a}, {number}, dtype=np.dtype('{dtype}'))",
    ],
    "broadcast_arrays": [
        "ak.broadcast_arrays({a}, {operand})",
        "ak.broadcast_arrays({a}, {b}, depth_limit=2)",
    ],
    "field": ["{a}[{field}]", "{a}[[{field}]]", "{a}[:, {field}]"],
    "zip": [
        "ak.zip({{'x': {a}, 'y': {operand}}})",
        "ak.zip([{a}, {b}], depth_limit={width}, with_name='Pair')",
        "ak.zip([{a}, {b}], optiontype_outside_record=True)",
    ],
    "unzip": ["ak.unzip({a})"],
    "with_field": ["ak.with_field({a}, {operand}, {name})", "assigned({a}, {name}, {operand})"],
    "with_name": ["ak.with_name({a}, 'Pair')"],
    "with_parameter": [
        "ak.with_parameter({a}, 'unit', {count})",
        "ak.with_parameter({a}, '__doc__', 'about')",
    ],
    "mask_slice": [
        "{a}[{b} > {number}]",
        "{a}[{b}]",
        "{a}[num({b}) > {count}]",
        "{a}[num({a}) > 0, {rank}]",
        "{a}[np.array({values}) > 0]",
    ],
    "tight_cut": [
        "{a}[np.array({values}) > 2]",
        "ak.Array(np.array({values}) > 2) & ak.fill_none(ak.any({a} > {number}, axis=1), False)",
    ],
    "index_slice": [
        "{a}[ak.argsort({b})]",
        "{a}[ak.{extreme}({b}, axis=-1, keepdims=True)]",
        "{a}[ak.local_index({b}) - 1]",
        "{a}[np.array({places}, int)]",
        "{a}[num({b}) - 1]",
    ],
    "range_slice": [
        "{a}[:, {rank}]",
        "{a}[:, {range}]",
        "{a}[:, None]",
        "{a}[..., {rank}]",
        "{a}[..., {range}]",
        "{a}[:, {range}, {rank}]",
        "{a}[:, :, None]",
    ],
    "mask": ["ak.mask({a}, {b} > {number}, valid_when={flag})", "{a}.mask[num({b}) > 1]"],
    "firsts": ["ak.firsts({a}, axis={axis})"],
    "singletons": ["ak.singletons({a})", "ak.singletons({a}, axis={axis})"],
    "num": ["num({a}, axis={axis})"],
    "local_index": ["ak.local_index({a}, axis={axis})"],
    "flatten": ["ak.flatten({a}, axis={axis})", "ak.flatten({a}, axis=None)"],
    "ravel": ["ak.ravel({a})"],
    "unflatten": [
        "ak.unflatten(ak.flatten({a}), num({b}))",
        "ak.unflatten(ak.flatten({a}).to_list(), num({a}))",
        "ak.unflatten({a}, 1)",
    ],
    "concatenate": [
        "ak.concatenate([{a}, {b}], axis={axis})",
        "ak.concatenate([{a}, {b}, {a}], axis={axis})",
    ],
    "to_packed": ["ak.to_packed({a})"],
    "combinations": [
        "ak.combinations({a}, {width}, axis={axis}, replacement={flag})",
        "ak.combinations({a}, 2, fields=['x', 'y'], with_name='Pair')",
    ],
    "argcombinations": ["ak.argcombinations({a}, {width}, axis={axis})"],
    "cartesian": [
        "ak.cartesian([{a}, {b}], axis={axis}, nested={nested})",
        "ak.cartesian({{'x': {a}, 'y': {b}, 'z': {c}}}, nested={flag})",
    ],
    "argcartesian": ["ak.argcartesian([{a}, {b}], nested={nested})"],
    "reducer": [
        "ak.{reducer}({a}, axis=-1)",
        "ak.{reducer}({a}, axis={axis}, keepdims={flag}, mask_identity={flag})",
        "ak.{reducer}({a} * 2)",
        "ak.{reducer}({a}, mask_identity={flag})",
    ],
    "sort": ["ak.sort({a}, ascending={flag})"],
    "argsort": ["ak.argsort({a}, ascending={flag})"],
    "is_none": ["ak.is_none({a}, axis={axis})"],
    "fill_none": [
        "ak.fill_none({a}, {number}, axis={axis})",
        "ak.fill_none({a}, {number}, axis=None)",
        "ak.fill_none({a}, [], axis=0)",
    ],
    "drop_none": ["ak.drop_none({a})", "ak.drop_none({a}, axis={axis})"],
    "pad_none": ["ak.pad_none({a}, {count}, axis={axis}, clip={flag})"],
    "unfused": [
        "{a}[1:]",
        "{a}[::-1]",
        "ak.to_regular({a})",
        "ak.run_lengths({a})",
        "ak.Array({a}.layout)",
        "ak.with_named_axis({a}, ('rows',))",
    ],
}

_WEIGHTS = {
    "ufunc": 5,
    "mask_slice": 4,
    "index_slice": 3,
    "range_slice": 3,
    "reducer": 4,
    "field": 4,
    "tight_cut": 6,
}


def draw(rng, arrays, relatives):
    """The name of an operation, an expression, and the name of its first array."""
    [operation] = rng.choices(list(TEMPLATES), [_WEIGHTS.get(name, 1) for name in TEMPLATES])
    drawer = Drawer(rng, arrays, relatives)
    return operation, rng.choice(TEMPLATES[operation]).format_map(drawer), drawer.first
