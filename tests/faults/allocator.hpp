// The program's allocator, which counts and can be made to fail.
#pragma once

#include <cstdint>

#include <serrate/core/types.hpp>

namespace serrate::detail::faults {

enum class Allocations : std::uint8_t {
  blocks,  ///< Scratch and the like: over-aligned host memory, GPU memory and pinned memory.
  all,     ///< Those, and every other `new`.
};

/// During its lifetime, the calling thread's allocation of that number, from 0, fails.
class Failure {
 public:
  Failure(Allocations counted, Index number);
  ~Failure();
  Failure(const Failure&) = delete;
  Failure& operator=(const Failure&) = delete;

  [[nodiscard]] bool happened() const { return left_ < 0; }

  /// Counts an allocation, and says whether it is the one.
  bool strikes(bool is_block) { return (is_block || counted_ == Allocations::all) && left_-- == 0; }

 private:
  Allocations counted_;
  Index left_;
};

/// How many results of `new` are not yet deleted. Kokkos keeps one for each block on a GPU.
Index live_allocations();

}  // namespace serrate::detail::faults
