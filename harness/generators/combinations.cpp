// For the kernels that store tuples, a recipe's size counts tuples.
#include <optional>

#include <serrate/harness/draws.hpp>
#include <serrate/reference/combinations.hpp>

namespace serrate::detail::harness {
namespace {

/// Draws and sets `width` and `replacement`.
class Kind {
 public:
  explicit Kind(Draft& draft)
      : width_(draft.vary(draft.variant_has("triples") ? 3 : 2, 1, draft.sometimes(0.1) ? 70 : 5)),
        replacement_(draft.sometimes(0.5)) {
    draft.scalar("width", width_);
    draft.scalar("replacement", replacement_);
  }

  [[nodiscard]] Index width() const { return width_; }

  [[nodiscard]] std::optional<Index> count(Index size) const {
    return reference::tuples::count(reference::tuples::choices(size, width_, replacement_), width_);
  }

  /// The greatest size up to `size` that has at most `room` tuples.
  [[nodiscard]] Index cut(Index size, Index room) const {
    Index fitting = 0;
    for (Index tried = size; fitting < size; tried = size - (size - fitting) / 2) {
      const std::optional<Index> tuples = count(tried);
      if (tuples && *tuples <= room) {
        fitting = tried;
      } else {
        size = tried - 1;
      }
    }
    return fitting;
  }

  /// How many tuples to draw, so that wide ones take little more memory than narrow ones.
  [[nodiscard]] Index room(const Draft& draft) const {
    return divide_up(draft.size(), 1 + width_ / 6);
  }

  void set_outputs(Draft& draft, Index total) const {
    draft.output_table("columns", width_, total);
    draft.output("totals", width_);
    draft.input("unused", Integers(width_));  // Awkward's own kernel keeps its scratch there.
    draft.moves("unused", 0);
  }

 private:
  Index width_;
  bool replacement_;
};

void set_lists(Draft& draft, const Ranges& lists) {
  draft.input("starts", lists.starts);
  draft.input("stops", lists.stops);
  draft.scalar("lists", lists.count());
}

void combinations_length(Draft& draft) {
  Random& random = draft.random();
  const Kind kind(draft);
  const Index highest = draft.highest("stops");
  Ranges lists = draw_ranges(draft, draw_lengths(draft, {.most = 1 << 16}), {.limit = highest});
  const double odd_rate = draft.sometimes(0.5) ? 4.0 / static_cast<double>(lists.count() + 4) : 0;
  Index room = INT64_MAX;
  for (Index i = 0; draft.fuzzing() && i < lists.count(); ++i) {
    if (random.chance(odd_rate)) {
      lists.starts[i] = 0;
      lists.stops[i] = highest >> random.below(64);
    }
    lists.stops[i] = lists.starts[i] + kind.cut(lists.size(i), room);
    room -= *kind.count(lists.size(i));
    if (draft.is_signed("stops") && random.chance(odd_rate)) lists.reverse(i, random);
  }
  for (const Index i : draw_faults(draft, lists.count())) {
    lists.starts[i] = 0;
    lists.stops[i] = random.chance(0.5) ? highest : kind.cut(highest, INT64_MAX);
  }
  set_lists(draft, lists);
  draft.output("total", 1);
  draft.output("offsets", lists.count() + 1);
}

void list_combinations(Draft& draft) {
  const Kind kind(draft);
  const Index lengthening = kind.width() > 4 && draft.sometimes(0.5) ? kind.width() - 2 : 0;
  Integers lengths;
  Index room = kind.room(draft);
  for (const Index length : draw_lengths(draft)) {
    lengths.push_back(kind.cut(length + lengthening, room));
    room -= *kind.count(lengths.back());
    if (lengths.back() < length) break;
  }
  Ranges lists = draw_ranges(draft, lengths, {.limit = draft.highest("stops")});
  if (lists.count() > 0 && draft.sometimes()) {
    const Index reversed = draft.random().below(lists.count());
    room += *kind.count(lengths[reversed]);
    lists.reverse(reversed, draft.random());
  }
  set_lists(draft, lists);
  kind.set_outputs(draft, kind.room(draft) - room);
}

void regular_combinations(Draft& draft) {
  const Kind kind(draft);
  const Grid grid = draw_grid(draft);
  const Index size = kind.cut(grid.columns, kind.room(draft));
  const Index count = *kind.count(size);
  const Index lists = count == 0 || grid.rows == 0 ? grid.rows : kind.room(draft) / count;
  draft.scalar("size", size);
  draft.scalar("lists", lists);
  kind.set_outputs(draft, lists * count);
}

const std::vector<std::string> widths = {"pairs", "triples"};

const Generators entered = {
    {"ListArray_combinations_length", combinations_length, Work::lists, widths},
    {"ListArray_combinations", list_combinations, Work::items, widths},
    {"RegularArray_combinations_64",
     regular_combinations,
     Work::items,
     widths,
     Judge::copy,
     {Shape::short_lists, Shape::medium_lists, Shape::long_lists, Shape::one}},
};

}  // namespace
}  // namespace serrate::detail::harness
