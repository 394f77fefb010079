// Host scratch does not come from Kokkos, so its allocations are counted here.
#include <atomic>
#include <cstdlib>
#include <new>

#include "runtime.hpp"

namespace {

std::atomic<serrate::Index> count = 0;

}  // namespace

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  ++count;
  void* block = nullptr;
  if (posix_memalign(&block, static_cast<std::size_t>(alignment), bytes) != 0) {
    throw std::bad_alloc();
  }
  return block;
}

void* operator new(std::size_t bytes, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(bytes, alignment);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }

void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}

void operator delete(void* block, std::align_val_t /*alignment*/,
                     const std::nothrow_t& /*tag*/) noexcept {
  std::free(block);
}

serrate::Index serrate::detail::probes::aligned_allocations() { return count; }
