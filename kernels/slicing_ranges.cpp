#include <serrate/kernels/slicing_ranges.hpp>

#include <bit>
#include <cstdint>

#include <serrate/kernels/common/fitting.hpp>

namespace serrate::detail::list_array {
namespace {

/// A range with all that does not depend on the list worked out beforehand.
class Slice {
 public:
  Slice(Index start, Index stop, Index step)
      : start_(start),
        stop_(stop),
        low_(step < 0 ? -1 : 0),
        stride_(
            static_cast<std::uint64_t>(step < 0 ? wrapping_subtract(0, step) : greater(step, 1))),
        shift_(std::has_single_bit(stride_) ? std::countr_zero(stride_) : -1) {
    // Where an omitted bound stands for a list's end, `none` clamps to that already.
    if (step > 0 && start == none) start_ = 0;
    if (step < 0 && stop == none) stop_ = INT64_MIN;
    if (step == 0) stop_ = start_;
  }

  /// The rank at which the walk through a list of `size` items begins.
  [[nodiscard]] SERRATE_FUNCTION Index first(Index size) const { return resolve(start_, size); }

  /// How many of `size` items are kept. Nearly all steps are 1, -1 or 2, and need no division.
  [[nodiscard]] SERRATE_FUNCTION Index count(Index size) const {
    const Index ahead = resolve(stop_, size) - first(size);
    const auto way = static_cast<std::uint64_t>(greater(low_ < 0 ? -ahead : ahead, 0));
    const std::uint64_t rounded_up = way + stride_ - 1;
    return static_cast<Index>(shift_ >= 0 ? rounded_up >> shift_ : rounded_up / stride_);
  }

 private:
  [[nodiscard]] SERRATE_FUNCTION Index resolve(Index bound, Index size) const {
    size = greater(size, 0);
    return clamp(from_end_if_negative(bound, size), low_, size + low_);
  }

  Index start_;
  Index stop_;
  Index low_;
  std::uint64_t stride_;
  int shift_;
};

/// How many items of a list a range keeps.
struct KeptCount {
  Slice slice;

  SERRATE_FUNCTION Index operator()(Index /*i*/, ListBounds list) const {
    return slice.count(list.size);
  }
};

/// Offsets in 64 bits, which are stored to `offsets` too. Those of 32 bits may be wrong, and cannot
/// place the items.
template <class Engine, class Offset>
In<Index> wide_offsets(Engine& engine, Out<Offset> offsets, Lists<Offset> lists, KeptCount count) {
  const Out<Index> wide = engine.template scratch<Index>(lists.size() + 1);
  const auto twice = SERRATE_LAMBDA(Index /*i*/, Index before) { return together(before, before); };
  scan(engine, over(lists), count, Add{}, twice, wide, offsets);
  const auto total = SERRATE_LAMBDA() { return wide[lists.size()]; };
  require_fit<Offset>(engine, total);
  return wide;
}

template <class Engine>
In<Index> wide_offsets(Engine& engine, Out<Index> offsets, Lists<Index> lists, KeptCount count) {
  scan(engine, over(lists), count, Add{}, offsets);
  return offsets;
}

}  // namespace

template <class Engine, OffsetType Offset>
void getitem_next_range_carrylength(Engine& engine, Out<Index> total, In<Offset> starts,
                                    In<Offset> stops, Index lists, Index start, Index stop,
                                    Index step) {
  reduce(engine, over(Lists(starts, stops, lists)), KeptCount{{start, stop, step}}, Add{}, total);
}
SERRATE_COMPILE(getitem_next_range_carrylength, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_next_range(Engine& engine, Out<Offset> offsets, Out<Index> carry, In<Offset> starts,
                        In<Offset> stops, Index lists, Index start, Index stop, Index step) {
  const Lists all(starts, stops, lists);
  const Slice slice(start, stop, step);
  const In<Index> slots = wide_offsets(engine, offsets, all, KeptCount{slice});
  const auto walk = SERRATE_LAMBDA(Index i) {
    return Progression{wrapping_add(all[i].start, slice.first(all[i].size)), step};
  };
  for_each_item(engine, items_of(slots, all.size()), walk, carry);
}
SERRATE_COMPILE(getitem_next_range, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_next_range_counts(Engine& engine, Out<Index> total, In<Offset> offsets, Index lists) {
  const auto store = SERRATE_LAMBDA() {
    total.store(0, lists > 0 ? wrapping_subtract(offsets[lists], offsets[0]) : 0);
  };
  once(engine, store);
}
SERRATE_COMPILE(getitem_next_range_counts, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_next_range_spreadadvanced(Engine& engine, Out<Index> new_advanced, In<Index> advanced,
                                       In<Offset> offsets, Index lists) {
  const Window<const Index> values = advanced.subspan(0, lists);
  const auto repeat = SERRATE_LAMBDA(Index i) { return Progression{values[i], 0}; };
  for_each_item(engine, items_in_any_order(offsets, values.size()), repeat, new_advanced);
}
SERRATE_COMPILE(getitem_next_range_spreadadvanced, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array
