#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include <serrate/plans/action.hpp>

namespace serrate::detail::plans {

/// The host memory of one worker. The block that was freed last is used next, so that it is still
/// in the cache. One thread at a time may use it and its buffers, which must not outlive it.
class BlockCache {
 public:
  BlockCache() = default;
  BlockCache(const BlockCache&) = delete;
  BlockCache& operator=(const BlockCache&) = delete;
  ~BlockCache() { release(); }

  Buffer allocate(std::size_t bytes);

  [[nodiscard]] std::size_t idle_bytes() const { return idle_bytes_; }
  void release();

 private:
  static constexpr std::size_t most_idle_bytes = std::size_t{8} << 20;

  void take_back(void* block, unsigned size_class);

  std::array<std::vector<void*>, 64> idle_;  ///< By the logarithm of their size.
  std::size_t idle_bytes_ = 0;
};

}  // namespace serrate::detail::plans
