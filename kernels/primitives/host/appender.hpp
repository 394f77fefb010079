// Writes an output from front to back in pieces of any size.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include <serrate/kernels/primitives/fill.hpp>
#include <serrate/kernels/primitives/host/stream.hpp>

namespace serrate::detail {

/// The values of a block. Those of bytes fill as many vectors as those of indices.
template <class T>
inline constexpr Index block_of = sizeof(T) == 1 ? fill_width* Index{sizeof(Index)} : fill_width;

/// Stores a block of values of a run, from `rank` on.
template <class Run, class T>
void store_block(const Run& run, Index rank, T* block) {
  SERRATE_INDEPENDENT
  SERRATE_UNROLL_BY(1)
  for (Index k = 0; k < block_of<T>; ++k) block[k] = static_cast<T>(run(rank + k));
}

/// The multiples of the step are then worked out once, and not for each list.
inline void store_block(const Progression& run, Index rank, Index* block) {
  using Four [[gnu::vector_size(32)]] = std::uint64_t;
  const auto step = static_cast<std::uint64_t>(run.step);
  Four values = Four{0, 1, 2, 3} * step + static_cast<std::uint64_t>(run(rank));
  for (Index k = 0; k < fill_width; k += 4, values += 4 * step) {
    std::memcpy(block + k, &values, sizeof values);
  }
}

/// Stores `size` values of a run from `rank` on, and asks for no others.
template <class Run, class T>
void store_run(const Run& run, Index rank, Index size, T* values) {
  if (size < block_of<T>) {
    for (Index k = 0; k < size; ++k) values[k] = static_cast<T>(run(rank + k));
    return;
  }
  const Index last = size - block_of<T>;  // This block may overlap the one before.
  for (Index k = 0; k < last; k += block_of<T>) store_block(run, rank + k, values + k);
  store_block(run, rank + last, values + last);
}

/// The stream of an `Appender`: an object apart, so that the appender can stay in registers.
class AppendedStream : public Stream<Index, 1, 2 * host_tile> {
 public:
  AppendedStream(Window<Index> out, bool bypass) : Stream({out.data()}, 0, out.size(), bypass) {}
};

/// A short piece is staged as a whole block, of which later pieces overwrite the excess, so that it
/// takes no branch on its size. What the output has no room for is dropped.
class Appender {
 public:
  explicit Appender(AppendedStream& stream) : stream_(stream) {}
  ~Appender() { flush(); }
  Appender(const Appender&) = delete;
  Appender& operator=(const Appender&) = delete;

  /// How many values have been appended, those dropped included.
  [[nodiscard]] Index size() const { return flushed_ + staged_; }

  /// Appends a run's values from `rank` on. It may ask for `fill_width` of them however few.
  template <class Run>
  void append(const Run& run, Index rank, Index count) {
    if (count <= fill_width) return append_block(run, rank, count);
    for (const Index end = rank + count; rank < end; rank += host_tile) {
      const Index piece = lesser(end - rank, host_tile);
      store_run(run, rank, piece, stream_.stage() + staged_);
      advance(piece);
    }
  }

  /// The same for at most `fill_width` values.
  template <class Run>
  void append_block(const Run& run, Index rank, Index count) {
    store_block(run, rank, stream_.stage() + staged_);
    advance(count);
  }

 private:
  void advance(Index count) {
    staged_ += count;
    if (staged_ >= host_tile) flush();
  }

  void flush() {
    stream_.put(lesser(staged_, stream_.room_left()));
    flushed_ += std::exchange(staged_, 0);
  }

  AppendedStream& stream_;
  Index flushed_ = 0;
  Index staged_ = 0;
};

}  // namespace serrate::detail
