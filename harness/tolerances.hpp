// How far a floating result may be from the reference's, for `Draft::tolerate`. A tolerance is an
// absolute difference. With 0, results are equal bit for bit, or both NaN; with more, zeros of
// either sign are equal too.
#pragma once

#include <functional>
#include <limits>

#include <serrate/harness/values.hpp>

namespace serrate::detail::harness {

/// The tolerance of a result on which no agreement is promised.
inline constexpr double any_result = std::numeric_limits<double>::infinity();

/// The tolerance of a result of which it is promised only that it is infinite or NaN.
inline constexpr double any_non_finite = std::numeric_limits<double>::quiet_NaN();

/// Lists of up to this many items are folded left to right on every space, so their tolerance is 0.
inline constexpr Index exact_fold_limit = 32;

/// For the sum, in a `result` of float32 or float64, of `term(i)` for `i` from `begin` up to `end`.
/// `library_ulps` allows for terms from the maths library, in short lists too: 8 for `pow`.
double sum_tolerance(Type result, Index begin, Index end, const std::function<double(Index)>& term,
                     double library_ulps = 0);

/// For the product of the floating `items` from `begin` up to `end`.
double product_tolerance(const Buffer& items, Index begin, Index end);

/// For either part of the product of the (re, im) pairs from `begin` up to `end`.
double complex_product_tolerance(const Buffer& parts, Index begin, Index end);

}  // namespace serrate::detail::harness
