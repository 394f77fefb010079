// Sorts the shortest runs of order.hpp by comparing all their pairs. Many runs are taken
// together, a step at a time, so that no branch depends on a run's size or on a comparison.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/host/prefetch.hpp>
#include <serrate/kernels/strings/runs.hpp>

namespace serrate::detail {

class PairedRuns {
 public:
  explicit PairedRuns(const TiedStrings& tied) : tied_(tied) {}

  /// Takes a run of 2 to `host_paired_items` strings, and ignores any other.
  void add(Index first, Index size) {
    if (count_ > capacity - host_paired_items) sort();
    for (Index k = 0; k < host_paired_items; ++k) slots_[count_ + k] = first + k;
    for (Index k = 0; k < host_paired_items; ++k) {
      later_[count_ + k] = static_cast<int>(size - 1 - k);
    }
    count_ += size & -Index{is_below(size - 2, host_paired_items - 1)};
  }

  /// Sorts the runs that were added, unless one has a string that is too long.
  void sort() {
    const Index count = count_;
    count_ = 0;
    if (!locate(count)) return;
    Index pairs = 0;
    for (Index k = 0; k < count; ++k) {
      keys_[k] = WordKey::of(tied_.strings.all(), rests_[k]);
      moves_[k] = 0;
      firsts_[pairs] = static_cast<int>(k);
      pairs += Index{later_[k] > 0};
    }
    for (Index apart = 1; pairs > 0; ++apart) pairs = compare(pairs, apart);
    for (Index k = 0; k < count; ++k) {
      tied_.order.store(slots_[k] + moves_[k], members_[k]);
      tied_.ties.store(slots_[k], 0);
    }
  }

 private:
  static constexpr Index capacity = 256;

  bool locate(Index count) {
    const Strings strings = tied_.strings;
    Index longest = 0;
    for (Index k = 0; k < count; ++k) {
      members_[k] = tied_.order[slots_[k]];
      rests_[k] = strings.rest(members_[k], tied_.depths[slots_[k]]);
      ask_for(strings.bytes.data() + rests_[k].begin);
      longest = greater(longest, rests_[k].end - rests_[k].begin);
    }
    return longest <= host_small_run_bytes;
  }

  /// Compares each of `firsts_` with the string so far after it, and keeps those that have more.
  Index compare(Index pairs, Index apart) {
    const StringKey flip = tied_.ascending ? 0 : ~StringKey{0};
    std::array<int, capacity> undecided;
    Index open = 0;
    Index kept = 0;
    for (Index pair = 0; pair < pairs; ++pair) {
      const int first = firsts_[pair];
      const StringKey key = keys_[first];
      const StringKey other = keys_[first + apart];
      swap_if((other ^ flip) < (key ^ flip), first, apart);
      undecided[open] = firsts_[kept] = first;
      open += Index{key == other} & Index{WordKey::passed(key) >= 0};
      kept += Index{later_[first] > apart};
    }
    for (Index pair = 0; pair < open; ++pair) {
      const int first = undecided[pair];
      const Index sign = compare(rests_[first], rests_[first + apart]);
      swap_if((tied_.ascending ? sign : -sign) > 0, first, apart);
    }
    return kept;
  }

  [[nodiscard]] Index compare(Range a, Range b) const {
    const Byte* const bytes = tied_.strings.bytes.data();
    const Index excess = (a.end - a.begin) - (b.end - b.begin);
    const Index sign =
        std::memcmp(bytes + a.begin, bytes + b.begin, lesser(a.end - a.begin, b.end - b.begin));
    return sign + (excess & -Index{sign == 0});
  }

  void swap_if(bool swapped, Index first, Index apart) {
    moves_[first] += int{swapped};
    moves_[first + apart] -= int{swapped};
  }

  TiedStrings tied_;
  Index count_ = 0;
  std::array<Index, capacity> slots_;
  std::array<int, capacity> later_;  ///< How many strings follow each in its run.
  std::array<Index, capacity> members_;
  std::array<Range, capacity> rests_;
  std::array<StringKey, capacity> keys_;
  std::array<int, capacity> moves_;  ///< From each string's slot to its place in order.
  std::array<int, capacity> firsts_;
};

}  // namespace serrate::detail
