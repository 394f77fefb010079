// Lists made of two arrays, or of tuples of one.
#include <serrate/arrays/launches/lists.hpp>
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/core/call.hpp>
#include <serrate/kernels/carries.hpp>
#include <serrate/kernels/combinations.hpp>

namespace serrate::detail::arrays {

Node broadcast(const ArrayCall& call, const Node& values, const Node& lists) {
  call.require_same_size(values, lists);
  return lists.around(gather(call, values, parents(call, lists)));
}

Node concatenate_lists(const ArrayCall& call, const Node& a, const Node& b) {
  call.require_same_size(a, b);
  const Node offsets = indices(call, a.size + 1);
  const Node positions = indices(call, a.content().size + b.content().size);
  on_integers(call, a, b, [&](auto& engine, auto left, auto right) {
    carries::join_lists(engine, call.span(offsets), call.span(positions), left, right, a.size,
                        a.content().size);
  });
  return list_node(offsets, gather(call, a.content(), b.content(), positions));
}

Node combinations(const ArrayCall& call, const Node& lists, int width, bool replacement) {
  const StartsAndStops bounds(call, lists);
  const Node totals = indices(call, width);
  const Node offsets = indices(call, lists.size + 1);
  SERRATE_RUN(call, list_array::combinations_length, call.span(totals), call.span(offsets), width,
              replacement, call.span(bounds.starts), call.span(bounds.stops), lists.size);
  Node tuples{Kind::record, call.read(totals, 0)};
  std::vector<Extent> columns;
  for (int k = 0; k < width; ++k) {
    tuples.children.push_back(indices(call, tuples.size));
    columns.push_back({tuples.children.back().as<void>(), tuples.size});
  }
  SERRATE_RUN(call, list_array::combinations,
              AnyTable<Index>(call.engine().upload<Extent>(columns), columns), call.span(totals),
              call.span(totals), width, replacement, call.span(bounds.starts),
              call.span(bounds.stops), lists.size);
  for (Node& member : tuples.children) member = gather(call, lists.content(), member);
  return list_node(offsets, tuples);
}

Node cartesian(const ArrayCall& call, const Node& a, const Node& b) {
  call.require_same_size(a, b);
  const Node offsets = indices(call, a.size + 1);
  on_integers(call, a, b, [&](auto& engine, auto left, auto right) {
    carries::offsets_of_cross(engine, call.span(offsets), left, right, a.size);
  });
  const Node of_a = indices(call, total_of(call, offsets));
  const Node of_b = indices(call, of_a.size);
  on_integers(call, a, b, [&](auto& engine, auto left, auto right) {
    carries::carries_of_cross(engine, call.span(of_a), call.span(of_b), call.span(offsets), left,
                              right, a.size);
  });
  return list_node(
      offsets, zip(call, {gather(call, a.content(), of_a), gather(call, b.content(), of_b)}, 0));
}

Node where(const ArrayCall& call, const Node& condition, const Alternative& a,
           const Alternative& b) {
  const bool is_flat = is_leaf(condition.kind);
  const auto opened = [&](const Alternative& given) {
    if (given.is_one) return given;
    call.require_same_size(condition, given.array);
    if (!is_flat) require_same_lists(call, condition, given.array);
    return is_flat ? given : Alternative{given.array.content(), false};
  };
  const Alternative first = opened(a);
  const Alternative second = opened(b);
  if (!is_flat) return condition.around(where(call, condition.content(), first, second));
  const Node positions = indices(call, condition.size);
  SERRATE_RUN(call, launches::choose_positions, call.span(positions), mask_of(call, condition),
              a.is_one ? 0 : 1, a.array.size, b.is_one ? 0 : 1);
  return gather(call, a.array, b.array, positions);
}

}  // namespace serrate::detail::arrays
