"""Statistics that awkward takes as the difference of two large sums, which loses their digits.

It does so in `linear_fit`, and in variances along an outer axis of lists that differ in length.
Here the mean of each column is taken off its items first.
"""

from typing import Any

import awkward as ak
import numpy as np

from serrate._repairs.layouts import Layout, has_values, on_present, positional_axis
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _shared_depth(*operands: Any, weight: Any) -> int | None:
    """None unless all the operands have values and one depth, and the weight is no deeper."""
    layouts = [ak.to_layout(operand) for operand in operands]
    depth = layouts[0].purelist_depth
    if weight is not None and ak.to_layout(weight).minmax_depth[1] > depth:
        return None
    alike = all(has_values(one) and one.minmax_depth == (depth, depth) for one in layouts)
    return depth if alike and depth > 0 else None


def _means(x: Any, axis: int | None) -> Any:
    """Any finite number near the items will do."""
    means = ak.mean(ak.to_layout(x), axis=axis, keepdims=axis is not None, mask_identity=False)
    return np.nan_to_num(means, posinf=0, neginf=0)


def _less(x: Any, means: Any, axis: int | None) -> Any:
    """Each item less the mean of its column, in the lists of `x`."""
    layout = ak.to_layout(x)
    if axis is None or axis == layout.purelist_depth - 1:
        return ak.Array(x) - means
    means = ak.from_regular(means, axis=None)
    for level in range(axis, layout.purelist_depth):
        places = ak.from_regular(ak.local_index(layout, level), axis=None)
        means = means[places * 0 if level == axis else places]
    numbers = ak.flatten(ak.from_regular(layout, axis=None) - means, axis=None, highlevel=False)
    return ak.transform(lambda layout, **_: _with_numbers(layout, numbers), x)


def _with_numbers(node: Layout, numbers: Layout) -> Layout:
    """The same lists and missing values around other numbers."""
    if node.is_numpy and len(node.shape) > 1:
        return _with_numbers(node.to_RegularArray(), numbers)
    if node.is_leaf:
        return numbers
    if node.is_option and not node.is_unmasked:
        return on_present(node, lambda present: _with_numbers(present, numbers))
    if node.is_indexed:
        return _with_numbers(node.project(), numbers)
    node = node.to_packed(False)
    return node.copy(content=_with_numbers(node.content, numbers))


def _centred_if_ragged(*operands: Any, weight: Any, axis: Any) -> tuple[Any, ...]:
    number = positional_axis(operands[0], axis)
    if number in (None, -1) or (depth := _shared_depth(*operands, weight=weight)) is None:
        return operands
    is_outer = -depth <= number < depth - 1
    if not is_outer or all(ak.to_layout(one).purelist_isregular for one in operands):
        return operands
    return tuple(_less(one, _means(one, number), number % depth) for one in operands)


def _var(
    original: Function, x: Any, weight: Any, ddof: Any, axis: Any, *rest: Any, **more: Any
) -> Any:
    [x] = _centred_if_ragged(x, weight=weight, axis=axis)
    return original(x, weight, ddof, axis, *rest, **more)


def _of_two(
    original: Function, x: Any, y: Any, weight: Any, axis: Any, *rest: Any, **more: Any
) -> Any:
    x, y = _centred_if_ragged(x, y, weight=weight, axis=axis)
    return original(x, y, weight, axis, *rest, **more)


def _fit_around_means(
    original: Function,
    x: Any,
    y: Any,
    weight: Any,
    axis: Any,
    keepdims: bool,
    mask_identity: bool,
    highlevel: bool,
    behavior: Any,
    attrs: Any,
) -> Any:
    options = keepdims, mask_identity, highlevel, behavior, attrs
    depth = _shared_depth(x, y, weight=weight)
    if depth is None or not (axis is None or (isinstance(axis, int) and -depth <= axis < depth)):
        return original(x, y, weight, axis, *options)
    axis = None if axis is None else axis % depth
    x_means, y_means = _means(x, axis), _means(y, axis)
    x, y = _less(x, x_means, axis), _less(y, y_means, axis)
    fit = original(x, y, weight, axis, keepdims, mask_identity, True, behavior, attrs)
    if axis is not None and not keepdims:
        x_means, y_means = (means[(slice(None),) * axis + (0,)] for means in (x_means, y_means))
    # The error of a line's height is least at the weighted mean of x, and grows from there.
    centre = ak.mean(x, weight, axis, keepdims=keepdims)
    growth = fit["slope_error"] ** 2 * x_means * (x_means + 2 * centre)
    fit["intercept_error"] = np.sqrt(fit["intercept_error"] ** 2 + growth)
    fit["intercept"] = fit["intercept"] + (y_means - fit["slope"] * x_means)
    return fit if highlevel else fit.layout


def _keeps_digits() -> bool:
    far = layout_of([[1e9 + 1, 5], [1e9 + 3]])
    if not gives(ak.var(far, axis=0, mask_identity=True), [1, 0]):
        return False
    return gives(ak.linear_fit(far, layout_of([[0, 0], [4]]), axis=0)["slope"][:1], [2])


CANCELLATION = Repair(
    "cancellation",
    "linear_fit, and var, std, covar and corr along an outer axis, keep their digits",
    _keeps_digits,
    {
        "operations.ak_var:_impl": _var,
        "operations.ak_covar:_impl": _of_two,
        "operations.ak_corr:_impl": _of_two,
        "operations.ak_linear_fit:_impl": _fit_around_means,
    },
)
