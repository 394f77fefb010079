// The one way in which the host writes outputs: a tile at a time. A tile may be computed on the
// stack, where surplus stores do no harm. A large output then goes past the cache in whole lines,
// which saves reading each line before it is overwritten.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <serrate/kernels/primitives/host/chunks.hpp>
#include <serrate/kernels/primitives/host/prefetch.hpp>

namespace serrate::detail {

/// Appends `bytes` bytes of `stage` to the `done` bytes at `out`, past the cache, but for a last
/// line that is not full. That waits in the line before `stage`. Requires `use_vectors()`.
void stream_lines(void* out, Index done, void* stage, Index bytes);

/// Writes what `stream_lines` has left, and makes its stores visible to other threads.
void close_lines(void* out, Index done, const void* stage);

/// As `memcpy`, which at some addresses goes backwards and so defeats the processor's prefetching.
/// It asks for the lines that later copies will need, among the `room` bytes at `to`.
void copy_forwards(void* to, const void* from, Index bytes, Index room);

/// Whether `stream_lines` is the faster way to write a large output that has this address. It is
/// not for fresh memory, as NumPy gives it: the system clears each page into the cache.
bool streaming_pays(const void* address);

enum class Stores : std::uint8_t { direct, staged, past_the_cache };

/// How to write `count` slots. `usual` is `direct` only if no slot that a tile fills may have to
/// stay as it was.
template <class... Items>
Stores stores_for(HostEngine& engine, const Outputs<Items...>& outputs, Index count, Stores usual) {
  const Index slots = lesser(count, outputs.room());
  const Index bytes = slots * (Index{sizeof(Items)} + ... + 0);
  const bool is_large = bytes / host_bypass_bytes_per_grain >= engine.tuning().host_grain;
  if constexpr (sizeof...(Items) > 0) {
    if (is_large && !outputs.in_place && engine.use_vectors() &&
        streaming_pays(outputs.first.data() + slots / 2)) {
      return Stores::past_the_cache;
    }
  }
  return usual;
}

/// What a tile of `T` holds. An integer gets a type of its own, so that the compiler knows a store
/// to change no input.
template <class T>
struct TileSlot {
  using Type = T;
  static T from(auto value) { return static_cast<T>(value); }
};

template <IntegerType T>
struct TileSlot<T> {
  enum class Type : T {};
  static Type from(auto value) { return static_cast<Type>(static_cast<T>(value)); }
};

/// The next tile of each of some outputs.
template <class... Items>
struct Tiles {
  void store(Index /*k*/, Together<> /*values*/) const {}

  template <class Values>
  void store_block(Index /*at*/, const Values& /*values*/) const {}
};

template <class Item, class... Others>
struct Tiles<Item, Others...> {
  typename TileSlot<Item>::Type* first;
  Tiles<Others...> others;

  template <class Values>
  void store(Index k, const Values& values) const {
    first[k] = TileSlot<Item>::from(values.first);
    others.store(k, values.others);
  }

  /// Stores `values(k)` for `fill_width` slots. Each output has a loop, since their widths differ.
  template <class Values>
  void store_block(Index at, const Values& values) const {
    SERRATE_INDEPENDENT
    SERRATE_UNROLL_BY(1)
    for (Index k = 0; k < fill_width; ++k) first[at + k] = TileSlot<Item>::from(values(k).first);
    others.store_block(at, [&](Index k) { return values(k).others; });
  }
};

/// Appends to outputs in step, in tiles of up to `room` slots.
template <Index room, class... Items>
class Stream {
 public:
  Stream(const Outputs<>& /*outputs*/, Range /*slots*/, Stores /*stores*/) {}

  Tiles<> tiles() { return {}; }
  void put(Index /*count*/) {}
};

template <Index room, class Item, class... Others>
class Stream<room, Item, Others...> {
 public:
  /// Drops what lies beyond `slots`, or beyond the end of an output.
  Stream(const Outputs<Item, Others...>& outputs, Range slots, Stores stores)
      : out_(outputs.first.from(slots.begin).data()),
        size_(lesser(outputs.first.from(slots.begin).size(), distance(slots.begin, slots.end))),
        stores_(stores),
        others_(outputs.others, slots, stores) {}

  ~Stream() {
    if (stores_ == Stores::past_the_cache) close_lines(out_, done_ * bytes, stage());
  }

  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  Tiles<Item, Others...> tiles() {
    return {is_direct() ? reinterpret_cast<Slot*>(out_ + done_) : stage(), others_.tiles()};
  }

  /// Appends the first `count` slots of the tiles.
  void put(Index count) {
    others_.put(count);
    count = lesser(count, size_ - done_);
    if (count == 0) return;
    if (stores_ == Stores::past_the_cache) {
      stream_lines(out_, done_ * bytes, stage(), count * bytes);
    } else if (!is_direct()) {
      copy_forwards(out_ + done_, stage(), count * bytes, (size_ - done_) * bytes);
    } else if (size_ * bytes > host_cached_bytes) {
      read_tile_ahead(out_ + done_, count);
    }
    done_ += count;
  }

 private:
  using Slot = typename TileSlot<Item>::Type;
  static constexpr Index bytes = sizeof(Item);
  static constexpr Index margin = divide_up(cache_line_bytes, bytes);

  [[nodiscard]] bool is_direct() const {
    return stores_ == Stores::direct && size_ - done_ >= room;
  }
  Slot* stage() { return stage_.data() + margin; }

  alignas(page_bytes) std::array<Slot, margin + room> stage_;
  Item* out_;
  Index size_;
  Index done_ = 0;
  Stores stores_;
  Stream<room, Others...> others_;
};

/// Appends runs of any length to a stream. Each piece is staged as a whole block of `fill_width`,
/// of which later pieces overwrite the excess, so that a short one takes no branch on its size. The
/// stream is an object apart, so that this one can stay in registers.
template <class... Items>
class Appender {
 public:
  using Target = Stream<host_tile + fill_width, Items...>;

  /// If the stream stores directly, all of its slots must be appended.
  explicit Appender(Target& stream) : stream_(stream), tiles_(stream.tiles()) {}
  ~Appender() { stream_.put(staged_); }
  Appender(const Appender&) = delete;
  Appender& operator=(const Appender&) = delete;

  /// How many values have been appended, those dropped included.
  [[nodiscard]] Index size() const { return flushed_ + staged_; }
  [[nodiscard]] bool has_failed() const { return failures_ != 0; }

  /// Appends `run(rank)` and the `count - 1` values after it.
  template <class Run>
  void append(const Run& run, Index rank, Index count) {
    for (; count > fill_width; count -= fill_width, rank += fill_width) {
      append_block(run, rank, fill_width);
    }
    append_block(run, rank, count);
  }

  /// The same for at most `fill_width` values.
  template <class Run>
  void append_block(const Run& run, Index rank, Index count) {
    stage(run, rank, count);
    flush_if_full();
  }

  /// Appends the whole runs of some first lists, all of them short, and returns the list after
  /// them. That is a tile and a block at most. Its loop makes no call, and so stays in registers.
  template <class Offsets, class RunOf>
  Index append_short(const Offsets& offsets, Range lists, const RunOf& run_of) {
    Index list = lists.begin;
    for (Index start = offsets[list]; list < lists.end && staged_ < host_tile; ++list) {
      const Index stop = offsets[list + 1];
      const Index count = wrapping_subtract(stop, start);
      if (stop < start || !is_below(count, fill_width + 1)) break;
      stage(run_of(list), 0, count);
      start = stop;
    }
    flush_if_full();
    return list;
  }

 private:
  template <class Run>
  void stage(const Run& run, Index rank, Index count) {
    if constexpr (requires { run.items_read(); }) read_ahead(run.items_read() + rank, 1);
    Index failures = 0;
    tiles_.store_block(staged_, [&](Index k) {
      const auto result = run(rank + k);
      failures |= Index{check_of(result).failed()} & Index{k < count};
      return values_of(result);
    });
    failures_ |= failures;
    staged_ += count;
  }

  void flush_if_full() {
    if (staged_ < host_tile) return;
    stream_.put(staged_);
    tiles_ = stream_.tiles();
    flushed_ += std::exchange(staged_, 0);
  }

  Target& stream_;
  Tiles<Items...> tiles_;
  Index flushed_ = 0;
  Index staged_ = 0;
  Index failures_ = 0;
};

}  // namespace serrate::detail
