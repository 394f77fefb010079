#include "allocator.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace serrate::detail::faults {
namespace {

std::atomic<Index> live = 0;
thread_local Failure* planned = nullptr;

bool fails(bool is_block) { return planned != nullptr && planned->strikes(is_block); }

void* allocate(std::size_t bytes, std::align_val_t alignment = {}) noexcept {
  const bool is_block = alignment != std::align_val_t{};
  const auto multiple = std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
  void* block = nullptr;
  if (fails(is_block) || posix_memalign(&block, multiple, bytes) != 0) return nullptr;
  ++live;
  return block;
}

void* required(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

void release(void* block) noexcept {
  if (block != nullptr) --live;
  std::free(block);
}

}  // namespace

Failure::Failure(Allocations counted, Index number) : counted_(counted), left_(number) {
  planned = this;
}

Failure::~Failure() { planned = nullptr; }

Index live_allocations() { return live; }

#ifdef SERRATE_WRAP_CUDA
// The linker sends Kokkos' calls here. CUDA itself then refuses a size that no machine has.
namespace {
// Kokkos asks for no bytes when it launches teams, which cannot fail.
std::size_t asked(std::size_t bytes) {
  return bytes > 0 && fails(true) ? std::size_t{1} << 50 : bytes;
}
}  // namespace

extern "C" {
int __real_cudaMalloc(void** block, std::size_t bytes);
int __real_cudaMallocAsync(void** block, std::size_t bytes, void* stream);
int __real_cudaHostAlloc(void** block, std::size_t bytes, unsigned flags);

int __wrap_cudaMalloc(void** block, std::size_t bytes) {
  return __real_cudaMalloc(block, asked(bytes));
}
int __wrap_cudaMallocAsync(void** block, std::size_t bytes, void* stream) {
  return __real_cudaMallocAsync(block, asked(bytes), stream);
}
int __wrap_cudaHostAlloc(void** block, std::size_t bytes, unsigned flags) {
  constexpr int cuda_error_memory_allocation = 2;  // CUDA would try to map that much host memory.
  return fails(true) ? cuda_error_memory_allocation : __real_cudaHostAlloc(block, bytes, flags);
}
}
#endif

}  // namespace serrate::detail::faults

using serrate::detail::faults::allocate;
using serrate::detail::faults::release;
using serrate::detail::faults::required;
using std::align_val_t;
using std::nothrow_t;
using std::size_t;

void* operator new(size_t bytes) { return required(allocate(bytes)); }
void* operator new(size_t bytes, align_val_t multiple) {
  return required(allocate(bytes, multiple));
}
void* operator new(size_t bytes, const nothrow_t&) noexcept { return allocate(bytes); }
void* operator new(size_t bytes, align_val_t multiple, const nothrow_t&) noexcept {
  return allocate(bytes, multiple);
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, size_t) noexcept { release(block); }
void operator delete(void* block, align_val_t) noexcept { release(block); }
void operator delete(void* block, size_t, align_val_t) noexcept { release(block); }
void operator delete(void* block, const nothrow_t&) noexcept { release(block); }
void operator delete(void* block, align_val_t, const nothrow_t&) noexcept { release(block); }
