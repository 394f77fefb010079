// 128 bits that stand for a step and for all the steps behind it.
//
// Two steps with one fingerprint are taken to be equal. So a loop that records the same selection
// again finds the stored one, although the steps that led to that are gone.
#pragma once

#include <cstddef>
#include <cstdint>

namespace serrate::detail::plans {

class Fingerprint {
 public:
  /// Each round can be undone, so sequences that differ in one number never meet.
  void add(std::uint64_t number) {
    low_ ^= number;
    for (int round = 0; round < 2; ++round) {
      high_ += scrambled(low_);
      low_ ^= scrambled(high_);
    }
  }

  void add(const Fingerprint& other) {
    add(other.low_);
    add(other.high_);
  }

  bool operator==(const Fingerprint&) const = default;

  struct Hash {
    std::size_t operator()(const Fingerprint& print) const { return print.low_; }
  };

 private:
  static std::uint64_t scrambled(std::uint64_t bits) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15U;  // 2^64 over the golden ratio.
    bits = (bits ^ (bits >> 31U)) * odd + 1;
    bits = (bits ^ (bits >> 29U)) * odd;
    return bits ^ (bits >> 32U);
  }

  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

}  // namespace serrate::detail::plans
