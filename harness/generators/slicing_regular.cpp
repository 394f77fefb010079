#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

/// Sets "size". Fuzzing takes positions beyond 32 bits.
Index draw_size(Draft& draft, Index least) {
  const Index size = least + (draft.sometimes(0.1) ? Index{1} << 33 : draft.vary(2, 0, 9));
  draft.scalar("size", size);
  return size;
}

void at(Draft& draft) {
  const bool bad = draft.recipe().faults > 0;
  const Index size = draw_size(draft, bad ? 0 : 1);
  draft.output("carry", draft.size());
  draft.scalar("at", bad ? draw_bad_index(draft.random(), size) : draft.vary(-1, -size, size - 1));
  draft.scalar("lists", draft.size());
}

void regularize(Draft& draft) {
  const Index size = draw_size(draft, 1);
  Integers index = draw_integers(draft, draft.size(), -size, size - 1);
  for (const Index k : draw_faults(draft, draft.size())) {
    index[k] = draw_bad_index(draft.random(), size);
  }
  draft.output("ranks", draft.size());
  draft.input("index", index);
  draft.scalar("index_size", draft.size());
}

/// Ranks in lists of `size` items. Fuzzing adds negative ones, which the kernels do not wrap.
Integers draw_ranks(Draft& draft, Index count, Index size) {
  return draw_integers(draft, count, draft.sometimes() ? -size : 0, size - 1);
}

void array_advanced(Draft& draft) {
  const Index lists = draft.size();
  const Index rank_count = draft.vary(lists, 1, lists + 1);
  draft.output("carry", lists);
  draft.output("new_advanced", lists);
  draft.input("advanced", draw_carry(draft, lists, rank_count));
  draft.input("ranks", draw_ranks(draft, rank_count, draw_size(draft, 1)));
  draft.scalar("lists", lists);
}

void array(Draft& draft) {
  const Grid grid = draw_grid(draft);
  draft.output("carry", grid.cells());
  draft.output("new_advanced", grid.cells());
  draft.input("ranks", draw_ranks(draft, grid.columns, draw_size(draft, grid.columns + 1)));
  draft.scalar("lists", grid.rows);
  draft.scalar("rank_count", grid.columns);
}

void range(Draft& draft) {
  const Grid grid = draw_grid(draft);
  draft.output("carry", grid.cells());
  draft.scalar("first", draft.vary(1, -1, draw_size(draft, 2 * grid.columns)));
  draft.scalar("step", draft.vary(2, -3, 3));
  draft.scalar("lists", grid.rows);
  draft.scalar("new_size", grid.columns);
}

void spreadadvanced(Draft& draft) {
  const Grid grid = draw_grid(draft);
  draft.output("new_advanced", grid.cells());
  draft.input("advanced", draw_any_integers(draft, "advanced", grid.rows));
  draft.scalar("lists", grid.rows);
  draft.scalar("new_size", grid.columns);
}

void carry(Draft& draft) {
  const Grid grid = draw_grid(draft);
  draft.output("carry", grid.cells());
  draft.input("picks", draw_any_integers(draft, "picks", grid.rows));
  draft.scalar("pick_count", grid.rows);
  draft.scalar("size", grid.columns);
}

const Generators entered = {
    {"RegularArray_getitem_next_at", at},
    {"RegularArray_getitem_next_array_regularize", regularize},
    {"RegularArray_getitem_next_array_advanced", array_advanced},
    {"RegularArray_getitem_next_array", array, Work::items, {}, Judge::copy, grid_shapes},
    {"RegularArray_getitem_next_range", range, Work::items, {}, Judge::copy, grid_shapes},
    {"RegularArray_getitem_next_range_spreadadvanced",
     spreadadvanced,
     Work::items,
     {},
     Judge::copy,
     grid_shapes},
    {"RegularArray_getitem_carry", carry, Work::items, {}, Judge::copy, grid_shapes},
};

}  // namespace
}  // namespace serrate::detail::harness
