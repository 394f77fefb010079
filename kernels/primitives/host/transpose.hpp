// Turns the fronts of eight rows into columns, so that each row can have a lane of a vector.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <serrate/kernels/primitives/host/chunks.hpp>
#include <serrate/kernels/primitives/host/vectors.hpp>

namespace serrate::detail {

inline constexpr int transposed_rows = 8;

/// `columns[k][row] = items[starts[row] * stride + k]`, for items of 4 or 8 bytes.
template <int stride, class T, std::size_t count>
SERRATE_VECTOR_CODE void transpose_rows(
    const T* items, const Index* starts,
    std::array<std::array<T, transposed_rows>, count>& columns) {
  // Each block of `side` vectors holds a square of items, which is transposed in place.
  constexpr int side = vector_block_bytes / sizeof(T);
  constexpr int lanes = register_bytes / sizeof(T);
  static_assert((side == 2 || side == 4) && count % side == 0);
  const hn::ScalableTag<hwy::UnsignedFromSize<sizeof(T)>> whole;
  const hn::Repartition<std::uint64_t, decltype(whole)> words;
  const hn::Repartition<std::uint8_t, decltype(whole)> bytes;  // They may alias any item.
  const hn::Full128<std::uint8_t> block;

  for (int first = 0; first < transposed_rows; first += lanes) {
    const std::uint8_t* rows[lanes];
    for (int row = 0; row < lanes; ++row) {
      rows[row] = reinterpret_cast<const std::uint8_t*>(items + starts[first + row] * stride);
    }
    SERRATE_UNROLL_BY(8)
    for (std::size_t k = 0; k < count; k += side) {
      hn::Vec<decltype(whole)> square[side];
      for (int row = 0; row < side; ++row) {
        const auto front = hn::LoadU(block, rows[row] + k * sizeof(T));
        if constexpr (lanes == side) {
          square[row] = hn::BitCast(whole, front);
        } else {
          const auto back = hn::LoadU(block, rows[row + side] + k * sizeof(T));
          square[row] = hn::BitCast(whole, hn::Combine(bytes, back, front));
        }
      }
      if constexpr (side == 4) {
        const auto upper = hn::InterleaveUpper(whole, square[0], square[1]);
        square[0] = hn::InterleaveLower(whole, square[0], square[1]);
        square[1] = hn::InterleaveLower(whole, square[2], square[3]);
        square[3] = hn::InterleaveUpper(whole, square[2], square[3]);
        square[2] = upper;
      }
      for (int j = 0; j < side; j += 2) {
        const auto a = hn::BitCast(words, square[j]);
        const auto b = hn::BitCast(words, square[j + 1]);
        hn::StoreU(hn::BitCast(bytes, hn::InterleaveLower(words, a, b)), bytes,
                   reinterpret_cast<std::uint8_t*>(&columns[k + j][first]));
        hn::StoreU(hn::BitCast(bytes, hn::InterleaveUpper(words, a, b)), bytes,
                   reinterpret_cast<std::uint8_t*>(&columns[k + j + 1][first]));
      }
    }
  }
}

}  // namespace serrate::detail
