#pragma once

#include <bit>
#include <cstdint>

#include <serrate/kernels/engine/engine.hpp>
#include <serrate/kernels/primitives/common/bytes.hpp>
#include <serrate/kernels/primitives/common/lists.hpp>

namespace serrate::detail {

/// What a `Selection` says of one position.
struct Selected {
  Index before;  ///< How many earlier items were kept: its slot, if it was kept itself.
  bool is_kept;
};

/// Which of `size()` items were kept, and the running count of them: one bit for each item and one
/// count for each 64.
class Selection {
 public:
  static constexpr Index word_bits = 64;

  SERRATE_FUNCTION static Index words_for(Index size) { return size / word_bits + 1; }

  /// `bits` and `counts` have `words_for(size)` entries; the bits from `size` on are clear.
  Selection(const std::uint64_t* bits, const Index* counts, Index size)
      : bits_(bits), counts_(counts), size_(size) {}

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return size_; }

  /// For `0 <= i <= size()`.
  SERRATE_FUNCTION Selected operator[](Index i) const {
    const auto at = static_cast<std::uint64_t>(i);
    const std::uint64_t word = load(bits_ + at / word_bits);
    const std::uint64_t own = std::uint64_t{1} << (at % word_bits);
    return {load(counts_ + at / word_bits) + count_bits(word & (own - 1)), (word & own) != 0};
  }

  /// Whether item `i` was kept, for any `i`.
  [[nodiscard]] SERRATE_FUNCTION bool is_kept(Index i) const {
    return (*this)[static_cast<Index>(lesser(static_cast<std::uint64_t>(i), size_))].is_kept;
  }

  /// How many items before position `i` were kept, for any `i`.
  [[nodiscard]] SERRATE_FUNCTION Index before(Index i) const {
    return (*this)[clamp(i, 0, size_)].before;
  }

  [[nodiscard]] SERRATE_FUNCTION Index total() const { return before(size_); }

  /// How many items of a list were kept. One outside `[0, size())` is a fault.
  [[nodiscard]] SERRATE_FUNCTION Index count_in(Range list, Fault fault) const {
    const Index count = greater(before(list.end) - before(list.begin), 0);
    if ((list.begin < 0 || list.end > size_) && list.begin < list.end) fault.raise();
    return count;
  }

  /// The flags of items `64 * word` on, lowest bit first, for `word < words_for(size())`.
  [[nodiscard]] SERRATE_FUNCTION std::uint64_t bits(Index word) const { return load(bits_ + word); }

  /// The flags of all items, eight to a byte.
  [[nodiscard]] Window<const Byte> bytes() const { return bytes_of(bits_, words_for(size_)); }

 private:
  const std::uint64_t* bits_;
  const Index* counts_;
  Index size_;
};

/// The slot of a kept item and -1 for another, without a branch.
SERRATE_FUNCTION Index slot_or_missing(Selected item) {
  return item.before | (Index{item.is_kept} - 1);
}

/// A selection while it is being made.
struct SelectionScratch {
  Index size;
  std::uint64_t* bits;
  Index* counts;

  SelectionScratch(EngineBase& engine, Index items)
      : size(items),
        bits(engine.scratch<std::uint64_t>(words()).data()),
        counts(engine.scratch<Index>(words()).data()) {}

  [[nodiscard]] SERRATE_FUNCTION Index words() const { return Selection::words_for(size); }
  [[nodiscard]] Selection selection() const { return {bits, counts, size}; }
};

/// The checks of `select_ranks`, once it is known to fail: each list, and then the count.
struct RankedListCheck {
  Window<const Index> offsets;

  SERRATE_FUNCTION Check operator()(Index list) const {
    if (list == offsets.size() - 1) return fail(Error::carry_length_differs);
    return offsets[list + 1] < offsets[list] ? fail(Error::offsets_decrease, list) : pass;
  }
};

}  // namespace serrate::detail
