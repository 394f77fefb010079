// A gather that follows the thread which writes its source, and so finds the items in the cache.
#pragma once

#include <serrate/kernels/primitives/host/stream.hpp>

namespace serrate::detail {

/// Stores `source[picks[i]]` to `out[i]` for as many whole tiles as pick only final items.
class EarlyGather {
 public:
  /// `out` has a slot for each pick.
  EarlyGather(HostEngine& engine, Window<Index> out, Window<const Index> source,
              Window<const Index> picks)
      : stream_({out.data()}, 0, picks.size(), should_bypass(engine, picks.size(), sizeof(Index))),
        source_(source),
        picks_(picks) {}

  [[nodiscard]] Index done() const { return picks_.size() - stream_.room_left(); }

  /// The items before `end` are final. A long step has left the cache, and ends the gather.
  void follow(Index end) {
    end = clamp(end, 0, source_.size());
    if (end - followed_ < host_tile) return;
    const bool cached = end - followed_ <= host_cached_bytes / Index{sizeof(Index)};
    followed_ = cached ? end : source_.size();
    while (cached && stream_.room_left() >= host_tile && stage(done(), end)) stream_.put(host_tile);
  }

 private:
  bool stage(Index first, Index end) {
    if (!is_below(picks_[first + host_tile - 1], end)) return false;
    prepare_tile(picks_, first, host_tile);
    Index late = 0;
    for (Index k = 0; k < host_tile; ++k) late += Index{!is_below(picks_[first + k], end)};
    if (late != 0) return false;
    SERRATE_UNROLL_BY(4)
    for (Index k = 0; k < host_tile; ++k) stream_.stage()[k] = source_[picks_[first + k]];
    return true;
  }

  Stream<Index> stream_;
  Window<const Index> source_;
  Window<const Index> picks_;
  Index followed_ = 0;
};

}  // namespace serrate::detail
