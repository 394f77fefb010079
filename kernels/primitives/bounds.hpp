#pragma once

#include <serrate/core/span.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>

namespace serrate::detail {

/// The starts and stops of lists, checked against their buffers once so that loads need no guard.
/// Lists that the buffers do not hold are a fault and are left out of `count()`.
template <OffsetType Offset>
class Bounds {
 public:
  Bounds(In<Offset> starts, In<Offset> stops, Index lists)
      : count_(within(lists, starts, stops)), starts_(starts.data()), stops_(stops.data()) {}

  Bounds(In<Offset> offsets, Index lists)
      : count_(lists_within(lists, offsets)),
        starts_(offsets.data()),
        stops_(offsets.data() + lesser(count_, 1)) {}

  [[nodiscard]] SERRATE_FUNCTION Index count() const { return count_; }
  [[nodiscard]] SERRATE_FUNCTION Index start(Index list) const { return load(starts_ + list); }
  [[nodiscard]] SERRATE_FUNCTION Index stop(Index list) const { return load(stops_ + list); }

  /// The length taken in `Offset`, as `list_size` does.
  [[nodiscard]] SERRATE_FUNCTION Index size(Index list) const {
    return list_size(load(starts_ + list), load(stops_ + list));
  }

  /// The length taken in 64 bits, so that a reversed uint32 list has a negative one.
  [[nodiscard]] SERRATE_FUNCTION Index wide_size(Index list) const {
    return wrapping_subtract(stop(list), start(list));
  }

  /// Whether the list is not empty and stops beyond a content of `content_size` items.
  [[nodiscard]] SERRATE_FUNCTION bool overruns(Index list, Index content_size) const {
    return stop(list) > content_size && start(list) != stop(list);
  }

  [[gnu::always_inline]] void prepare(Index first, Index lists) const {
    read_tile_ahead(starts_ + first, lists);
    if (stops_ != starts_ + 1) read_tile_ahead(stops_ + first, lists);
  }

 private:
  Index count_;
  const Offset* starts_;
  const Offset* stops_;
};

}  // namespace serrate::detail
