// Seeded inputs for the tests of the primitives.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <serrate/core/types.hpp>

namespace serrate::detail::probes {

using Indices = std::vector<Index>;

/// Zero, and the sizes on either side of every warp, word, tile and chunk.
Indices edge_sizes();

/// The edge sizes, and `largest`.
Indices sizes_up_to(Index largest);

/// 0, 1, 2 and so on.
Indices positions_below(Index count);

/// `count` values from `least` to `greatest`.
Indices random_values(Index count, Index least, Index greatest, std::uint64_t seed = 1);

template <class T>
std::vector<T> converted(const Indices& values) {
  return {values.begin(), values.end()};
}

/// The running sums of `sizes` from `first`, one more than there are sizes.
Indices offsets_of(const Indices& sizes, Index first = 0);

struct Shape {
  std::string name;
  Indices offsets;

  [[nodiscard]] Index lists() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] Index items() const { return offsets.back() - offsets.front(); }
};

/// Short, medium, long, skewed and single lists of about `items` items in all; runs of empty
/// lists; and lists whose lengths or number are edge sizes. Many start above 0.
std::vector<Shape> shapes(Index items);

/// Offsets into `extent` items, each with an offset or more that is negative, out of order or far
/// outside.
std::vector<Indices> wild_offsets(Index extent);

/// Whether a list that is not empty leaves `[0, extent)`.
bool leaves(const Indices& offsets, Index extent);

/// Tells offsets apart in a failure's message.
std::string name_of(const Indices& offsets);

}  // namespace serrate::detail::probes
