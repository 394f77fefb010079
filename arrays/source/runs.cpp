// Runs of equal neighbours: their lengths, and one item of each.
#include <serrate/arrays/launches/lists.hpp>
#include <serrate/arrays/source/dispatch.hpp>

namespace serrate::detail::arrays {
namespace {

Node changes_of(const ArrayCall& call, const Node& items, bool nans_are_equal) {
  Node marks = call.allocate(Kind::boolean, items.size);
  const auto compare = [&]<class Item>(Item) {
    SERRATE_RUN(call, launches::mark_changes, mask_of(call, marks), call.span<Item>(items),
                nans_are_equal);
  };
  if (is_strings(items)) {
    const Node offsets = wide_offsets(call, items);
    SERRATE_RUN(call, launches::mark_changed_strings, mask_of(call, marks), call.span(offsets),
                call.span<std::uint8_t>(items.content()));
  } else if (is_real(items.kind)) {
    with_real(items.kind, compare);
  } else {
    with_bits(items.kind, compare);
  }
  return marks;
}

}  // namespace

Node run_starts(const ArrayCall& call, const Node& lists, bool nans_are_equal) {
  const Node marks = changes_of(call, lists.content(), nans_are_equal);
  const Node offsets = wide_offsets(call, lists);
  SERRATE_RUN(call, launches::mark_starts, mask_of(call, marks), call.span(offsets));
  const Kept kept = keep(call, marks, &lists);
  return list_node(kept.offsets, kept.positions);
}

Node run_lengths(const ArrayCall& call, const Node& array) {
  return on_innermost(call, array, [&](const Node& lists) {
    const Node starts = run_starts(call, lists, /*nans_are_equal=*/false);
    return starts.around(num(call, lists_from(call, starts.content(), lists.content())));
  });
}

Node unique(const ArrayCall& call, const Node& array) {
  return on_innermost(call, sort(call, array, true, false), [&](const Node& lists) {
    const Node starts = run_starts(call, lists, /*nans_are_equal=*/true);
    return starts.around(gather(call, lists.content(), starts.content()));
  });
}

}  // namespace serrate::detail::arrays
