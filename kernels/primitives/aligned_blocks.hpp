#pragma once

#include <cstdint>

#include <serrate/core/arithmetic.hpp>

namespace serrate::detail {

/// Cuts a run of items into aligned blocks of `bytes` bytes, and a few loose items at its ends. A
/// GPU reaches the speed of its memory on narrow items only if a thread takes a block at once.
template <class T, Index bytes>
class AlignedBlocks {
 public:
  static constexpr Index width = bytes / Index{sizeof(T)};

  AlignedBlocks(const T* data, Index size) : size_(size) {
    const auto past = static_cast<Index>(reinterpret_cast<std::uintptr_t>(data) % bytes);
    head_ = lesser((bytes - past) % bytes / Index{sizeof(T)}, size);
    count_ = (size - head_) / width;
  }

  [[nodiscard]] SERRATE_FUNCTION Index count() const { return count_; }
  [[nodiscard]] SERRATE_FUNCTION Index begin(Index block) const { return head_ + block * width; }

  /// Fewer than `2 * width`.
  [[nodiscard]] SERRATE_FUNCTION Index loose_count() const { return size_ - count_ * width; }
  [[nodiscard]] SERRATE_FUNCTION Index loose(Index k) const {
    return k < head_ ? k : k + count_ * width;
  }

 private:
  Index size_;
  Index head_ = 0;
  Index count_ = 0;
};

}  // namespace serrate::detail
