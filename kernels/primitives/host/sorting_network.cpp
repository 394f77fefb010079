// A bitonic network in which every comparison puts the lesser word first. Those with a word beyond
// the last block can then be left out, so that a size need not be a power of two.
#include <serrate/kernels/primitives/host/sorting_network.hpp>

#include <algorithm>
#include <utility>

#include <serrate/kernels/primitives/host/chunks.hpp>
#include <serrate/kernels/primitives/host/vectors.hpp>

namespace serrate::detail {
namespace {

constexpr hn::ScalableTag<double> doubles;
constexpr hn::ScalableTag<std::uint64_t> integers;
constexpr int lanes = register_bytes / sizeof(double);
constexpr int parts = 4 / lanes;

using Register = hn::Vec<decltype(doubles)>;

/// Four words, in one vector or in two.
struct Four {
  Register part[parts];

  SERRATE_VECTOR_CODE explicit Four(const std::uint64_t* words) {
    for (int j = 0; j < parts; ++j) {
      part[j] = hn::BitCast(doubles, hn::LoadU(integers, words + j * lanes));
    }
  }

  SERRATE_VECTOR_CODE void store(std::uint64_t* words) const {
    for (int j = 0; j < parts; ++j) {
      hn::StoreU(hn::BitCast(integers, part[j]), integers, words + j * lanes);
    }
  }

  SERRATE_VECTOR_CODE void reverse() {
    const Register last = hn::Reverse(doubles, part[0]);
    part[0] = hn::Reverse(doubles, part[parts - 1]);
    part[parts - 1] = last;
  }
};

SERRATE_VECTOR_CODE void order(Four& low, Four& high) {
  for (int j = 0; j < parts; ++j) {
    const Register least = hn::Min(low.part[j], high.part[j]);
    high.part[j] = hn::Max(low.part[j], high.part[j]);
    low.part[j] = least;
  }
}

/// Transposes `a` and `b` as a table of halves.
SERRATE_VECTOR_CODE void trade_halves(Four& a, Four& b) {
  if constexpr (parts == 1) {
    const Register fronts = hn::ConcatLowerLower(doubles, b.part[0], a.part[0]);
    b.part[0] = hn::ConcatUpperUpper(doubles, b.part[0], a.part[0]);
    a.part[0] = fronts;
  } else {
    std::swap(a.part[parts - 1], b.part[0]);
  }
}

/// Transposes each half of `a` and `b` as a table of words.
SERRATE_VECTOR_CODE void trade_words(Four& a, Four& b) {
  for (int j = 0; j < parts; ++j) {
    const Register evens = hn::InterleaveLower(doubles, a.part[j], b.part[j]);
    b.part[j] = hn::InterleaveUpper(doubles, a.part[j], b.part[j]);
    a.part[j] = evens;
  }
}

/// Sorts eight words that rise and then fall.
SERRATE_VECTOR_CODE void merge_eight(Four& a, Four& b) {
  order(a, b);
  trade_halves(a, b);
  order(a, b);
  trade_words(a, b);
  order(a, b);
  trade_words(a, b);
  trade_halves(a, b);
}

struct Block {
  Four a;
  Four b;
  Four c;
  Four d;

  SERRATE_VECTOR_CODE explicit Block(const std::uint64_t* words)
      : a(words), b(words + 4), c(words + 8), d(words + 12) {}

  /// Sorts each half, the first rising and the second falling.
  SERRATE_VECTOR_CODE void make_bitonic() {
    order(a, b);
    order(c, d);
    order(a, c);
    order(b, d);
    order(b, c);
    trade_words(a, b);
    trade_words(c, d);
    trade_halves(a, c);
    trade_halves(b, d);
    b.reverse();
    d.reverse();
    merge_eight(a, b);
    merge_eight(c, d);
    c.reverse();
    d.reverse();
    std::swap(c, d);
  }

  SERRATE_VECTOR_CODE void merge_into(std::uint64_t* words) {
    order(a, c);
    order(b, d);
    merge_eight(a, b);
    merge_eight(c, d);
    a.store(words);
    b.store(words + 4);
    c.store(words + 8);
    d.store(words + 12);
  }
};

/// Orders each word of the second half of every group of `2 * half` with its mirror image. Each
/// four of that half is left reversed: later steps pair the same words, and then sort each four.
SERRATE_VECTOR_CODE void order_mirrored(std::uint64_t* words, Index size, Index half) {
  for (Index middle = half; middle < size; middle += 2 * half) {
    const Index count = lesser(half, size - middle);
    for (Index k = 0; k < count; k += 4) {
      Four low(words + middle - 4 - k);
      Four high(words + middle + k);
      high.reverse();
      order(low, high);
      low.store(words + middle - 4 - k);
      high.store(words + middle + k);
    }
  }
}

/// The same with the word `half` before it.
SERRATE_VECTOR_CODE void order_apart(std::uint64_t* words, Index size, Index half) {
  for (Index block = half; block < size; block = (block + network_block) | half) {
    for (Index k = block; k < block + network_block; k += 4) {
      Four low(words + k - half);
      Four high(words + k);
      order(low, high);
      low.store(words + k - half);
      high.store(words + k);
    }
  }
}

}  // namespace

SERRATE_VECTOR_CODE [[gnu::flatten]] void sort_by_network(std::uint64_t* words, Index size) {
  const Index padded = divide_up(size, network_block) * network_block;
  std::fill(words + size, words + padded, 2 * network_tag);
  for (Index at = 0; at < padded; at += network_block) {
    Block block(words + at);
    block.make_bitonic();
    block.merge_into(words + at);
  }
  for (Index sorted = network_block; sorted < padded; sorted *= 2) {
    order_mirrored(words, padded, sorted);
    for (Index half = sorted / 2; half >= network_block; half /= 2) {
      order_apart(words, padded, half);
    }
    for (Index at = 0; at < padded; at += network_block) Block(words + at).merge_into(words + at);
  }
}

}  // namespace serrate::detail
