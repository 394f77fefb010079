#include <serrate/kernels/lists_padding.hpp>

#include <serrate/kernels/primitives/missing.hpp>

namespace serrate::detail {
namespace {

/// The length of a list once it is padded to `target`.
template <class Offset>
struct PaddedSize {
  Bounds<Offset> bounds;
  Index target;

  SERRATE_FUNCTION Index operator()(Index i) const { return greater(bounds.size(i), target); }
  [[gnu::always_inline]] void prepare(Index first, Index size) const {
    bounds.prepare(first, size);
  }
};

template <class Engine, class Offset>
void store_padded(Engine& engine, Out<Index> index, Bounds<Offset> bounds, In<Index> offsets) {
  const auto padded = SERRATE_LAMBDA(Index i) {
    return PaddedRun{bounds.start(i), bounds.size(i)};
  };
  fill_lists(engine, index, offsets, bounds.count(), padded);
}

/// A target that is too large by itself could make the total wrap.
template <class Offset, class Engine>
void require_padded_fit(Engine& engine, In<Index> totals, Index place, Index lists, Index target) {
  const Index least = lists > 0 ? target : 0;
  require_fit<Offset>(
      engine, 1, SERRATE_LAMBDA(Index /*i*/) { return greater(totals[place], least); });
}

}  // namespace
}  // namespace serrate::detail

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void rpad_and_clip_length_axis1(Engine& engine, Out<Index> total, In<Offset> starts,
                                In<Offset> stops, Index target, Index lists) {
  const Bounds bounds(starts, stops, lists);
  reduce(engine, bounds.count(), Add{}, PaddedSize<Offset>{bounds, target}, StoreTo(total));
}
SERRATE_COMPILE(rpad_and_clip_length_axis1, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void rpad_axis1(Engine& engine, Out<Index> index, In<Offset> starts, In<Offset> stops,
                Out<Offset> new_starts, Out<Offset> new_stops, Index target, Index lists) {
  const Bounds bounds(starts, stops, lists);
  const Out<Index> offsets = engine.template scratch<Index>(bounds.count() + 1);
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    offsets.store(i, before);
    if (i < bounds.count()) new_starts.store(i, before);
    if (i > 0) new_stops.store(i - 1, before);
  };
  scan(engine, bounds.count(), Add{}, PaddedSize<Offset>{bounds, greater(target, 0)}, emit);
  require_padded_fit<Offset>(engine, offsets, bounds.count(), bounds.count(), target);
  store_padded(engine, index, bounds, offsets);
}
SERRATE_COMPILE(rpad_axis1, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void rpad_length_axis1(Engine& engine, Out<Offset> new_offsets, In<Offset> offsets, Index lists,
                       Index target, Out<Index> total) {
  const Bounds bounds(offsets, lists);
  if constexpr (is_host<Engine> && std::is_same_v<Offset, Index>) {
    // The last offset is the total, which spares the host a branch for each list.
    scan(engine, bounds.count(), Add{}, PaddedSize<Offset>{bounds, target}, StoreTo(new_offsets));
    return total.store(0, new_offsets[bounds.count()]);
  }
  const Out<Index> wide = engine.template scratch<Index>(1);
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    if (i == bounds.count()) {
      total.store(0, before);
      wide.store(0, before);
    }
    return before;
  };
  scan(engine, bounds.count(), Add{}, PaddedSize<Offset>{bounds, target},
       storing(emit, new_offsets));
  require_padded_fit<Offset>(engine, wide, 0, bounds.count(), target);
}
SERRATE_COMPILE(rpad_length_axis1, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void rpad_axis1(Engine& engine, Out<Index> index, In<Offset> offsets, Index lists, Index target) {
  const Bounds bounds(offsets, lists);
  const PaddedSize<Offset> size{bounds, greater(target, 0)};
  store_padded(engine, index, bounds, running_offsets(engine, bounds.count(), size));
}
SERRATE_COMPILE(rpad_axis1, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void rpad_and_clip_axis1(Engine& engine, Out<Index> index, In<Offset> offsets, Index lists,
                         Index target) {
  const Bounds bounds(offsets, rows_within(lists, target, index));
  const Window<Index> cells = index.subspan(0, bounds.count() * target);
  const auto position = SERRATE_LAMBDA(Index /*cell*/, Index i, Index rank) {
    return PaddedRun{bounds.start(i), bounds.size(i)}(rank);
  };
  grid_map(engine, cells.size(), target, storing(reading(engine, position, bounds), cells));
}
SERRATE_COMPILE(rpad_and_clip_axis1, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void rpad_and_clip_axis1(Engine& engine, Out<Index> index, Index target, Index size, Index lists) {
  const Window<Index> cells = index.subspan(0, cells_within(lists, target, index));
  const auto position = SERRATE_LAMBDA(Index /*cell*/, Index i, Index rank) {
    return PaddedRun{wrapping_multiply(i, size), size}(rank);
  };
  grid_map(engine, cells.size(), target, storing(position, cells));
}
SERRATE_COMPILE(rpad_and_clip_axis1, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
