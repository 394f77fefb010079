#pragma once

#include <bit>
#include <cstdint>

#include <serrate/core/span.hpp>

namespace serrate::detail {

SERRATE_FUNCTION int count_bits(std::uint64_t word) {
#ifdef SERRATE_ON_DEVICE
  return __popcll(word);
#else
  return std::popcount(word);
#endif
}

/// Which of `size()` items were kept, and the running count of them: one bit per item and one
/// count per 64. `rank` makes it, and it lasts as scratch does.
class Ranks {
 public:
  static constexpr Index word_bits = 64;
  SERRATE_FUNCTION static Index words_for(Index size) { return size / word_bits + 1; }

  /// `bits` and `counts` have `words_for(size)` entries; the bits from `size` on are clear.
  Ranks(const std::uint64_t* bits, const Index* counts, Index size)
      : bits_(bits), counts_(counts), size_(size) {}

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return size_; }

  /// Whether item `i` was kept; false outside `[0, size())`.
  [[nodiscard]] SERRATE_FUNCTION bool kept(Index i) const {
    const std::uint64_t at = lesser(static_cast<std::uint64_t>(i), size_);
    return ((load(bits_ + at / word_bits) >> (at % word_bits)) & 1U) != 0;
  }

  /// How many items before position `i` were kept, for any `i`.
  [[nodiscard]] SERRATE_FUNCTION Index before(Index i) const {
    const auto at = static_cast<std::uint64_t>(clamp(i, 0, size_));
    const std::uint64_t earlier = (std::uint64_t{1} << (at % word_bits)) - 1;
    return load(counts_ + at / word_bits) + count_bits(load(bits_ + at / word_bits) & earlier);
  }

  /// `before(i)` for a kept item and -1 for another, without a branch.
  [[nodiscard]] SERRATE_FUNCTION Index rank_or_missing(Index i) const {
    return before(i) | (Index{kept(i)} - 1);
  }

  /// How many items from `begin` up to `end` were kept. One outside `[0, size())` is a fault.
  [[nodiscard]] SERRATE_FUNCTION Index count_in(Index begin, Index end, Fault fault) const {
    const Index count = greater(before(end) - before(begin), 0);
    if ((begin < 0 || end > size_) && begin < end) fault.raise();
    return count;
  }

  [[nodiscard]] SERRATE_FUNCTION Index total() const { return before(size_); }

  /// The flags of items `64 * word` on, lowest bit first, for `word < words_for(size())`.
  [[nodiscard]] SERRATE_FUNCTION std::uint64_t bits(Index word) const { return load(bits_ + word); }

  /// The flags of all items, eight to a byte.
  [[nodiscard]] Window<const std::uint8_t> bytes() const {
    return {reinterpret_cast<const std::uint8_t*>(bits_), words_for(size_) * (word_bits / 8)};
  }

 private:
  const std::uint64_t* bits_;
  const Index* counts_;
  Index size_;
};

}  // namespace serrate::detail
