// The steps that can be recorded; action.hpp explains domains and targets. A mask has one byte for
// each row. Offsets and positions are int64, and offsets cover their target from 0 to its end.
//
// The examples use lists [[a, b], [], [c]], which have offsets [0, 2, 2, 3]. A function throws
// std::logic_error if the domains of its arguments do not fit.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <serrate/plans/graph.hpp>

namespace serrate::detail::plans {

// ---- Domains and inputs

/// The rows of every input of that length.
ColumnPtr root(Graph& graph, Index length);

/// `size` rows for each of a domain's.
ColumnPtr regular_rows(Column& domain, Index size);

/// The rows where a mask is set.
ColumnPtr selection(Column& mask);

/// The items of `source`, which the caller loads into `values` before a run reads them. The domain
/// must be placed. An `is_content` input is addressed by the offsets above it, which need not begin
/// at 0; any other begins with the domain's first row.
ColumnPtr input(std::shared_ptr<void> source, Item item, Column& domain, bool is_content);

/// The same for offsets of any integer type. They make the domain of their items.
ColumnPtr input_offsets(std::shared_ptr<void> source, Item item, Column& domain, bool is_content);

/// An input without a domain. It can only be gathered from, at positions in all of it.
ColumnPtr table(Graph& graph, std::shared_ptr<void> source, Item item);

/// One item of up to 16 bytes, for `fill` and `apply`.
ColumnPtr constant(Graph& graph, Item item, std::span<const std::byte> bytes);

// ---- Items

ColumnPtr fill(Column& constant, Column& domain);

/// Result number `result` of a function of columns of one domain, and of constants.
ColumnPtr apply(const std::shared_ptr<const Function>& function, std::vector<ColumnPtr> operands,
                int result, Watch watch);

/// `if_set` where the mask is set, and else `if_clear`.
ColumnPtr choose(Column& mask, Column& if_set, Column& if_clear);

/// The results of the same constants, fills, functions and choices on other operands. Those have
/// one domain, which may be of another graph.
std::vector<ColumnPtr> copy_arithmetic(const std::vector<ColumnPtr>& results,
                                       const std::vector<ColumnPtr>& operands,
                                       const std::vector<ColumnPtr>& others);

/// The items at some positions. A position outside them fails the run.
ColumnPtr gather(Column& items, Column& positions);

/// Items that are in order of the set bytes of a mask, each at its byte, and zero elsewhere.
/// [7, 8] by mask [0, 1, 1] gives [0, 7, 8].
ColumnPtr spread(Column& items, Column& mask);

/// A check that two sets of lists have equal lengths. It has no values.
ColumnPtr same_lengths(Column& left, Column& right);

/// The same values in another domain, which has as many rows in every morsel: by the way it was
/// made, or if `check` passes.
ColumnPtr relabel(Column& column, Column& domain, Column* check);

// ---- Masks

/// The positions of the set bytes: [0, 1, 1] gives [1, 2].
ColumnPtr kept(Column& mask);

/// For each byte its row in the selection, or -1: [0, 1, 1] gives [-1, 0, 1].
ColumnPtr slots(Column& mask);

/// The offsets of lists that keep the items of a mask: [0, 1, 1] gives [0, 1, 1, 2].
ColumnPtr kept_offsets(Column& mask, Column& offsets);

// ---- Lists

/// Lists of `size` items each. Those of one item have their own domain as their target.
ColumnPtr regular_offsets(Column& domain, Index size);

/// Lists with so many items. A negative count fails the run.
ColumnPtr counted_offsets(Column& counts);

/// The lists of the inner lists' items: `outer` points at the lists of `inner`.
ColumnPtr nested_offsets(Column& outer, Column& inner);

/// [2, 0, 1].
ColumnPtr sizes(Column& offsets);

/// Each item's place in its list: [0, 1, 0].
ColumnPtr ranks(Column& offsets);

/// Each item's list: [0, 0, 2].
ColumnPtr parents(Column& offsets);

/// Each row's own position.
ColumnPtr positions(Column& domain);

/// The offsets of some lists in a new order: picks [2, 0] give [0, 1, 3].
ColumnPtr picked_offsets(Column& offsets, Column& picks);

/// The positions of their items, [2, 0, 1]: each new list counts up from `starts[pick]`. The starts
/// are offsets, or positions in a table.
ColumnPtr picked_items(Column& new_offsets, Column& starts, Column& picks);

/// The position of item `ranks[i]` of list `picks[i]`, from the end if it is negative. Picks [0, 2]
/// and ranks [-1, 0] give [1, 2]. An item that does not exist fails the run.
ColumnPtr located_items(Column& offsets, Column& picks, Column& ranks);

/// The offsets of each left list followed by the right one, and the items of those lists.
ColumnPtr joined_offsets(Column& left, Column& right);
ColumnPtr gather_joined(Column& left, Column& right, Column& left_items, Column& right_items);

/// The offsets of each list's combinations of `width` items, and the positions of one member.
ColumnPtr tuple_offsets(Column& offsets, Index width, bool replacement);
ColumnPtr member(Column& offsets, Index width, bool replacement, Index number);

/// Each list's result from the reducer of the catalog that `function` names. `identity` is what
/// `min` and `max` start from, as an integer or as the bits of a double.
ColumnPtr reduce(const std::shared_ptr<const Function>& function, Column& items, Column& offsets,
                 Index identity);

/// The same for a reducer that finds a position, which becomes a rank; -1 for an empty list.
ColumnPtr reduce_to_rank(const std::shared_ptr<const Function>& function, Column& items,
                         Column& offsets);

/// Each list in order, and the ranks that give that order. Ties keep theirs.
ColumnPtr sort(Column& items, Column& offsets, bool ascending);
ColumnPtr argsort(Column& items, Column& offsets, bool ascending);

}  // namespace serrate::detail::plans
