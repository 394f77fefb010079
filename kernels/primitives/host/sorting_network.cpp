// A bitonic network in which every comparison puts the lesser word first. Those with a word beyond
// the last block can then be left out, so that a size need not be a power of two.
#include <serrate/kernels/primitives/host/sorting_network.hpp>

#include <algorithm>

#include <serrate/kernels/primitives/host/shares.hpp>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace serrate::detail {

#ifdef __x86_64__
namespace {

constexpr Index lanes = 4;

SERRATE_AVX2 __m256d load_four(const std::uint64_t* words) {
  return _mm256_loadu_pd(reinterpret_cast<const double*>(words));
}

SERRATE_AVX2 void store_four(std::uint64_t* words, __m256d four) {
  _mm256_storeu_pd(reinterpret_cast<double*>(words), four);
}

SERRATE_AVX2 __m256d reversed(__m256d four) { return _mm256_permute4x64_pd(four, 0b00011011); }

SERRATE_AVX2 void order(__m256d& low, __m256d& high) {
  const __m256d least = _mm256_min_pd(low, high);
  high = _mm256_max_pd(low, high);
  low = least;
}

/// Transposes two vectors as a table of halves.
SERRATE_AVX2 void trade_halves(__m256d& a, __m256d& b) {
  const __m256d fronts = _mm256_permute2f128_pd(a, b, 0x20);
  b = _mm256_permute2f128_pd(a, b, 0x31);
  a = fronts;
}

/// Transposes each half of two vectors as a table of words.
SERRATE_AVX2 void trade_words(__m256d& a, __m256d& b) {
  const __m256d evens = _mm256_unpacklo_pd(a, b);
  b = _mm256_unpackhi_pd(a, b);
  a = evens;
}

/// Sorts eight words that rise and then fall.
SERRATE_AVX2 void merge_eight(__m256d& a, __m256d& b) {
  order(a, b);
  trade_halves(a, b);
  order(a, b);
  trade_words(a, b);
  order(a, b);
  trade_words(a, b);
  trade_halves(a, b);
}

struct Block {
  __m256d a;
  __m256d b;
  __m256d c;
  __m256d d;

  SERRATE_AVX2 explicit Block(const std::uint64_t* words)
      : a(load_four(words)),
        b(load_four(words + lanes)),
        c(load_four(words + 2 * lanes)),
        d(load_four(words + 3 * lanes)) {}

  /// Sorts each half, the first rising and the second falling.
  SERRATE_AVX2 void make_bitonic() {
    order(a, b);
    order(c, d);
    order(a, c);
    order(b, d);
    order(b, c);
    trade_words(a, b);
    trade_words(c, d);
    trade_halves(a, c);
    trade_halves(b, d);
    b = reversed(b);
    d = reversed(d);
    merge_eight(a, b);
    merge_eight(c, d);
    const __m256d last = reversed(c);
    c = reversed(d);
    d = last;
  }

  SERRATE_AVX2 void merge_into(std::uint64_t* words) {
    order(a, c);
    order(b, d);
    merge_eight(a, b);
    merge_eight(c, d);
    store_four(words, a);
    store_four(words + lanes, b);
    store_four(words + 2 * lanes, c);
    store_four(words + 3 * lanes, d);
  }
};

/// Orders each word of the second half of every group of `2 * half` with its mirror image.
SERRATE_AVX2 void order_mirrored(std::uint64_t* words, Index size, Index half) {
  for (Index middle = half; middle < size; middle += 2 * half) {
    const Index count = lesser(half, size - middle);
    for (Index k = 0; k < count; k += lanes) {
      __m256d low = load_four(words + middle - lanes - k);
      __m256d high = reversed(load_four(words + middle + k));
      order(low, high);
      store_four(words + middle - lanes - k, low);
      store_four(words + middle + k, reversed(high));
    }
  }
}

/// The same with the word `half` before it.
SERRATE_AVX2 void order_apart(std::uint64_t* words, Index size, Index half) {
  for (Index block = half; block < size; block = (block + network_block) | half) {
    for (Index k = block; k < block + network_block; k += lanes) {
      __m256d low = load_four(words + k - half);
      __m256d high = load_four(words + k);
      order(low, high);
      store_four(words + k - half, low);
      store_four(words + k, high);
    }
  }
}

}  // namespace

SERRATE_AVX2 [[gnu::flatten]] void sort_by_network(std::uint64_t* words, Index size) {
  const Index padded = divide_up(size, network_block) * network_block;
  std::fill(words + size, words + padded, 2 * network_tag);
  for (Index at = 0; at < padded; at += network_block) {
    Block block(words + at);
    block.make_bitonic();
    block.merge_into(words + at);
  }
  for (Index sorted = network_block; sorted < padded; sorted *= 2) {
    order_mirrored(words, padded, sorted);
    for (Index half = sorted / 2; half >= network_block; half /= 2)
      order_apart(words, padded, half);
    for (Index at = 0; at < padded; at += network_block) Block(words + at).merge_into(words + at);
  }
}

#else

void sort_by_network(std::uint64_t* words, Index size) { std::sort(words, words + size); }

#endif

}  // namespace serrate::detail
