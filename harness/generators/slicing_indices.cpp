#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

/// Makes a list shorter than `reach`, reverses it, or takes it beyond the content.
void spoil(Draft& draft, Ranges& lists, Index list, Index reach) {
  Random& random = draft.random();
  const Index kind = random.below(4);
  if (kind == 0) {
    lists.reverse(list, random);
  } else if (kind == 1) {
    overrun(lists, list, random, draft.highest("stops"));
  } else {
    lists.starts[list] = 0;
    lists.stops[list] = random.below(reach);
  }
}

/// `count` lists of at least `reach` items each, apart from the recipe's faults.
Ranges draw_reaching(Draft& draft, Index count, Index reach) {
  Ranges lists = draw_bounds(draft, draw_lengths(draft, {.least = reach, .lists = count}));
  sometimes_start_below_zero(draft, lists);
  for (const Index i : draw_faults(draft, count)) spoil(draft, lists, i, reach);
  return lists;
}

/// Indices that lists of `reach` items have; if there are faults, sometimes a few that they lack.
Integers draw_index(Draft& draft, Index count, Index reach) {
  Integers index = draw_integers(draft, count, -reach, reach - 1);
  if (!draft.sometimes(0.3)) return index;
  for (const Index k : draw_faults(draft, count)) index[k] = draw_bad_index(draft.random(), reach);
  return index;
}

void at(Draft& draft) {
  const Index reach = draft.vary(1, 1, 5);
  draft.output("carry", draft.size());
  set_bounds(draft, draw_reaching(draft, draft.size(), reach));
  draft.scalar("at", draw_index(draft, 1, reach).front());
}

void array(Draft& draft) {
  const Grid grid = draw_grid(draft);
  const Index reach = grid.columns == 0 ? 0 : draft.vary(2, 1, 5);
  const Ranges lists = draw_reaching(draft, grid.rows, reach);
  draft.output("carry", grid.cells());
  draft.output("new_advanced", grid.cells());
  set_bounds(draft, lists);
  draft.input("index", draw_index(draft, grid.columns, reach));
  draft.scalar("index_size", grid.columns);
  draft.scalar("content_size", lists.extent);
}

void array_advanced(Draft& draft) {
  const Index reach = draft.vary(2, 1, 5);
  const Index index_size = draft.vary(draft.size(), 1, draft.size() + 1);
  const Ranges lists = draw_reaching(draft, draft.size(), reach);
  draft.output("carry", lists.count());
  draft.output("new_advanced", lists.count());
  set_bounds(draft, lists);
  draft.input("index", draw_index(draft, index_size, reach));
  draft.input("advanced", draw_carry(draft, lists.count(), index_size));
  draft.scalar("content_size", lists.extent);
}

const Generators entered = {
    {"ListArray_getitem_next_at", at, Work::lists},
    {"ListArray_getitem_next_array", array, Work::items, {}, Judge::copy, grid_shapes},
    {"ListArray_getitem_next_array_advanced", array_advanced, Work::lists},
};

}  // namespace
}  // namespace serrate::detail::harness
