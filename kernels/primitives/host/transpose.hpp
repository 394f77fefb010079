// Turns the fronts of eight rows into columns, so that each row can have a lane of a vector.
#pragma once

#include <array>
#include <cstddef>

#include <serrate/kernels/primitives/host/shares.hpp>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace serrate::detail {

inline constexpr int transposed_rows = 8;

/// `columns[k][row] = items[starts[row] * stride + k]`, for items of 4 or 8 bytes.
template <int stride, class T, std::size_t count>
SERRATE_AVX2 void transpose_rows(const T* items, const Index* starts,
                                 std::array<std::array<T, transposed_rows>, count>& columns) {
#ifdef __x86_64__
  constexpr int per_half = 16 / sizeof(T);
  for (int first = 0; first < transposed_rows; first += 2 * per_half) {
    const T* rows[2 * per_half];
    for (int row = 0; row < 2 * per_half; ++row) rows[row] = items + starts[first + row] * stride;
    SERRATE_UNROLL_BY(8)
    for (std::size_t k = 0; k < count; k += per_half) {
      __m256i pairs[per_half];
      for (int row = 0; row < per_half; ++row) {
        pairs[row] = _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(rows[row + per_half] + k),
                                         reinterpret_cast<const __m128i*>(rows[row] + k));
      }
      if constexpr (sizeof(T) == 4) {
        const __m256i high = _mm256_unpackhi_epi32(pairs[0], pairs[1]);
        pairs[0] = _mm256_unpacklo_epi32(pairs[0], pairs[1]);
        pairs[1] = _mm256_unpacklo_epi32(pairs[2], pairs[3]);
        pairs[3] = _mm256_unpackhi_epi32(pairs[2], pairs[3]);
        pairs[2] = high;
      }
      for (int j = 0; j < per_half; j += 2) {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(&columns[k + j][first]),
                            _mm256_unpacklo_epi64(pairs[j], pairs[j + 1]));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(&columns[k + j + 1][first]),
                            _mm256_unpackhi_epi64(pairs[j], pairs[j + 1]));
      }
    }
  }
#else
  for (std::size_t k = 0; k < count; ++k) {
    for (int row = 0; row < transposed_rows; ++row)
      columns[k][row] = items[starts[row] * stride + k];
  }
#endif
}

}  // namespace serrate::detail
