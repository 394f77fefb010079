// Writes outputs a tile at a time. A tile is computed on the stack, where no store can alias an
// input and surplus stores do no harm. A large output then goes past the cache in whole lines,
// which saves reading each line before it is overwritten.
#pragma once

#include <array>

#include <serrate/kernels/primitives/host/shares.hpp>
#include <serrate/kernels/primitives/host/tuning.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>

namespace serrate::detail {

/// Appends `bytes` bytes of `stage` to the `done` bytes at `out`, past the cache, but for a last
/// line that is not full. That waits in the line before `stage`. Requires `use_avx2()`.
void stream_lines(void* out, Index done, void* stage, Index bytes);

/// Writes what `stream_lines` has left, and makes its stores visible to other threads.
void close_lines(void* out, Index done, const void* stage);

/// As `memcpy`, which at some addresses goes backwards and so defeats the processor's prefetching.
/// It asks for the lines that later copies will need, among the `room` bytes at `to`.
void copy_forwards(void* to, const void* from, Index bytes, Index room);

/// Whether outputs of `count` items of `bytes` bytes should go past the cache.
inline bool should_bypass(HostEngine& engine, Index count, Index bytes) {
  return count * bytes / host_bypass_bytes_per_grain >= engine.tuning().host_grain &&
         engine.use_avx2();
}

/// Appends to `width` outputs in step. Each has a stage of `room` items.
template <class T, int width = 1, Index room = host_tile>
class Stream {
 public:
  /// Writes each output from item `first` on, and at most up to `end`.
  Stream(const std::array<T*, width>& outs, Index first, Index end, bool bypass)
      : size_(end - first), bypass_(bypass) {
    for (int j = 0; j < width; ++j) outs_[j] = outs[j] + first;
  }

  ~Stream() {
    for (int j = 0; bypass_ && j < width; ++j) close_lines(outs_[j], done_ * item_bytes, stage(j));
  }

  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  T* stage(int j = 0) { return stages_[j].data() + margin; }

  [[nodiscard]] Index room_left() const { return size_ - done_; }

  /// Appends the first `count` items of each stage. The outputs must have room for them.
  void put(Index count) {
    if (count == 0) return;
    for (int j = 0; j < width; ++j) {
      if (bypass_) {
        stream_lines(outs_[j], done_ * item_bytes, stage(j), count * item_bytes);
      } else {
        copy_forwards(outs_[j] + done_, stage(j), count * item_bytes, room_left() * item_bytes);
      }
    }
    done_ += count;
  }

 private:
  static constexpr Index item_bytes = sizeof(T);
  static constexpr Index margin = divide_up(cache_line_bytes, item_bytes);

  alignas(page_bytes) std::array<std::array<T, margin + room>, width> stages_;
  std::array<T*, width> outs_;
  Index size_;
  Index done_ = 0;
  bool bypass_;
};

/// Items of a tile of `T`: as many bytes as `host_tile` indices.
template <class T>
inline constexpr Index tile_of = divide_up(host_tile* Index{sizeof(Index)}, Index{sizeof(T)});

/// Writes `out` through `compute(first, size, items)`, which stores to `items[0]` up to
/// `items[size]` what belongs at `out[first]` on. `first` is a multiple of `step`.
template <Index step = 1, class T, class Compute>
void write_tiles(HostEngine& engine, Window<T> out, Compute compute) {
  static_assert(tile_of<T> % step == 0);
  const bool bypass = should_bypass(engine, out.size(), sizeof(T));
  const bool asks_ahead = !bypass && out.size() * Index{sizeof(T)} > host_cached_bytes;
  for_ranges(engine, "tabulate", divide_up(out.size(), step), step, [=](Index begin, Index end) {
    begin *= step;
    end = lesser(end * step, out.size());
    Stream<T, 1, tile_of<T>> stream({out.data()}, begin, end, bypass);
    for (Index first = begin; first < end; first += tile_of<T>) {
      const Index size = lesser(tile_of<T>, end - first);
      if (asks_ahead) read_tile_ahead(out.data() + first, size);
      compute(first, size, bypass ? stream.stage() : out.data() + first);
      if (bypass) stream.put(size);
    }
  });
}

}  // namespace serrate::detail
