#include <serrate/harness/generators/option_index.hpp>

namespace serrate::detail::harness {
namespace {

/// Sets `index` and `length`, and returns how many items are present.
Index set_index(Draft& draft, Index length) {
  const OptionIndex index = draw_index(draft, "index", length);
  draft.input("index", index.items);
  draft.scalar("length", length);
  return index.present();
}

void getmaskstartstop(Draft& draft) {
  const Index present = set_index(draft, draft.size());
  draft.input("offsets", draw_any_integers(draft, "offsets", draft.size() > 0 ? present + 1 : 0));
  for (const char* name : {"positions", "starts", "stops"}) draft.output(name, draft.size());
}

void jagged_project(Draft& draft) {
  const Index present = set_index(draft, draft.size());
  for (const char* name : {"starts", "stops"}) {
    draft.input(name, draw_any_integers(draft, name, draft.size()));
    draft.moves(name, present);
  }
  draft.output("next_starts", present);
  draft.output("next_stops", present);
}

void missing_repeat(Draft& draft) {
  const Grid grid = draw_grid(draft);
  set_index(draft, grid.columns);
  draft.output("repeated", grid.cells());
  draft.scalar("lists", grid.rows);
  draft.scalar("size", draft.sometimes() ? draw_extreme(draft.random()) : grid.columns + 1);
}

const Generators entered = {
    {"Content_getitem_next_missing_jagged_getmaskstartstop", getmaskstartstop, Work::flat,
     missing_rates},
    {"MaskedArray_getitem_next_jagged_project", jagged_project, Work::flat, missing_rates},
    {"missing_repeat",
     missing_repeat,
     Work::items,
     missing_rates,
     Judge::copy,
     {Shape::short_lists, Shape::medium_lists, Shape::long_lists, Shape::one}},
};

}  // namespace
}  // namespace serrate::detail::harness
