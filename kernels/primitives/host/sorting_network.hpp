#pragma once

#include <cstdint>

#include <serrate/core/types.hpp>

namespace serrate::detail {

/// A network sorts words of this many bits, with `network_tag` set above them. Each is then a
/// normal double, of which vectors have a minimum and a maximum, as of wide integers they have not.
inline constexpr int network_bits = 61;
inline constexpr std::uint64_t network_tag = std::uint64_t{1} << network_bits;

/// A network takes so many words at once.
inline constexpr Index network_block = 16;

/// Sorts `size` words, and overwrites those that follow them in their last block. Requires
/// `use_vectors()`.
void sort_by_network(std::uint64_t* words, Index size);

}  // namespace serrate::detail
