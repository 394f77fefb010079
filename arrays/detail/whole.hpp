// The whole operations on nodes. The public functions of the same names say what they mean, and
// their types see to it that each is given the kinds of node that it expects.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <vector>

#include <serrate/arrays/detail/runtime.hpp>

namespace serrate::detail::arrays {

// source/storage.cpp

/// The array in the memory of `to`, shared if it is there already.
Node transfer(Runtime& from, const Node& array, Runtime& to);
Node copy_to_host(const ArrayCall& call, const Node& array);
std::size_t bytes_of(const Node& array);

/// A leaf of numbers as another kind. Refuses a number that does not fit.
Node convert(const ArrayCall& call, const Node& numbers, Kind kind);

// source/print.cpp

void print(const ArrayCall& call, std::ostream& out, const Node& array, const Type& type);

// source/structure.cpp

/// Checks offsets, and gives them from 0 with the positions that they span.
struct Spanned {
  Node offsets;
  Index begin;
  Index end;
};
Spanned check_offsets(const ArrayCall& call, const Node& offsets, Index content_size);

Node from_offsets(const ArrayCall& call, const Node& offsets, const Node& content);
Node from_counts(const ArrayCall& call, const Node& counts, const Node& content);
Node progression(const ArrayCall& call, Index size, Index first, Index step);
Node regular_offsets(const ArrayCall& call, Index lists, Index size);
Node wide_offsets(const ArrayCall& call, const Node& lists);
Node one_list(const ArrayCall& call, const Node& items);

/// Lists that begin at these positions, of which the first is 0, and the last of which ends the
/// items.
Node lists_from(const ArrayCall& call, const Node& starts, const Node& items);
void require_same_lists(const ArrayCall& call, const Node& a, const Node& b);
Node zip(const ArrayCall& call, const std::vector<Node>& columns, int depth);
Node field(const ArrayCall& call, const Node& array, std::size_t number);
Node part(const ArrayCall& call, const Node& array, Index begin, Index end);
Node num(const ArrayCall& call, const Node& lists);
Node local_index(const ArrayCall& call, const Node& lists);
Node parents(const ArrayCall& call, const Node& lists);
Node flatten_inside(const ArrayCall& call, const Node& lists);

// source/selection.cpp

/// The items at unchecked positions. A negative one gives zero, an empty list or a missing value.
Node gather(const ArrayCall& call, const Node& array, const Node& positions);

/// As `gather` on `append({a, b})`.
Node gather(const ArrayCall& call, const Node& a, const Node& b, const Node& positions);

/// As `gather`, but a negative position always gives a missing value.
Node gather_or_missing(const ArrayCall& call, const Node& array, const Node& positions);

Node append(const ArrayCall& call, const std::vector<Node>& arrays);
Node at(const ArrayCall& call, const Node& lists, Index index);
Node at_each(const ArrayCall& call, const Node& lists, const Node& index);
Node slice(const ArrayCall& call, const Node& lists, Index start, Index stop, Index step);
Node select(const ArrayCall& call, const Node& array, const Node& mask);
Node take(const ArrayCall& call, const Node& array, const Node& index);

/// The lists at `index`, as lists of no items that are as long, and where each starts.
struct Picks {
  Node offsets;
  Node starts;
};
Picks pick_lists(const ArrayCall& call, const Node& lists, const Node& index);

// source/missing.cpp

Node mask(const ArrayCall& call, const Node& array, const Node& present);
Node is_none(const ArrayCall& call, const Node& maybe);
Index count_missing(const ArrayCall& call, const Node& maybe);
Node pad_none(const ArrayCall& call, const Node& lists, Index target, bool clip);
Node fill_none(const ArrayCall& call, const Node& array, const Node& value, int depth);
Node drop_none(const ArrayCall& call, const Node& array);

/// The content of a maybe, with zero or an empty list for each missing value.
Node cleared(const ArrayCall& call, const Node& maybe);

/// What `inside` gives its function, and what it makes of the result.
Node open_layer(const ArrayCall& call, const Node& array);
Node close_layer(const ArrayCall& call, const Node& array, const Node& opened, const Node& result);

// source/combining.cpp

Node broadcast(const ArrayCall& call, const Node& values, const Node& lists);
Node concatenate_lists(const ArrayCall& call, const Node& a, const Node& b);
Node combinations(const ArrayCall& call, const Node& lists, int width, bool replacement);
Node cartesian(const ArrayCall& call, const Node& a, const Node& b);

struct Alternative {
  Node array;
  bool is_one;  ///< Whether it has one item, for all places.
};
Node where(const ArrayCall& call, const Node& condition, const Alternative& a,
           const Alternative& b);

// source/reducers.cpp

enum class Reduction : std::uint8_t {
  sum,
  prod,
  min,
  max,
  argmin,
  argmax,
  count,
  count_nonzero,
  any,
  all,
};

Node reduce_inner(const ArrayCall& call, const Node& array, Reduction reduction);
Node reduce_outer(const ArrayCall& call, const Node& lists, Reduction reduction);
Node reduce_all(const ArrayCall& call, const Node& numbers, Reduction reduction);

// source/sorting.cpp

Node sort(const ArrayCall& call, const Node& array, bool ascending, bool indices);
Node top_k(const ArrayCall& call, const Node& items, const Node& keys, int depth, Index k,
           bool ascending);

// source/runs.cpp

/// For each list, the positions at which a run of equal items starts.
Node run_starts(const ArrayCall& call, const Node& lists, bool nans_are_equal);
Node run_lengths(const ArrayCall& call, const Node& array);
Node unique(const ArrayCall& call, const Node& array);

// source/running_sums.cpp

Node cumsum(const ArrayCall& call, const Node& array);

// source/grouping.cpp

void check_groups(const ArrayCall& call, Index groups);

/// Names the first key that is in no group.
[[noreturn]] void refuse_keys(const ArrayCall& call, const Node& keys, Index groups);
Node group_by(const ArrayCall& call, const Node& values, const Node& keys, Index groups);
Node group_by_any_key(const ArrayCall& call, const Node& values, const Node& keys);

}  // namespace serrate::detail::arrays
