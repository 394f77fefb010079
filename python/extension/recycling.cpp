#include "recycling.hpp"

#include <nanobind/nanobind.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define NPY_TARGET_VERSION NPY_1_25_API_VERSION
#include <numpy/arrayobject.h>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

namespace serrate::detail::python {
namespace {

/// `malloc` itself keeps smaller ones.
constexpr std::size_t least_bytes = std::size_t{64} << 10;

constexpr std::size_t most_idle_bytes = std::size_t{64} << 20;
constexpr std::size_t most_idle_blocks = 128;

/// A block may be larger than its array by this part.
constexpr std::size_t slack_part = 4;

/// The idle blocks and those in use together never have more bytes than those in use once had.
class Recycler {
 public:
  /// Null if no idle block fits. Then it has made room for a new one.
  void* take(std::size_t bytes) {
    Block* best = nullptr;
    for (Block* block = idle_.data(); block != end(); ++block) {
      const bool fits = block->bytes >= bytes && block->bytes - bytes <= bytes / slack_part;
      if (fits && (best == nullptr || block->bytes <= best->bytes)) best = block;
    }
    if (best == nullptr) {
      make_room(bytes);
      return nullptr;
    }
    used_bytes_ += best->bytes;
    return remove(best);
  }

  void make_room(std::size_t bytes) {
    used_bytes_ += bytes;
    peak_bytes_ = std::max(peak_bytes_, used_bytes_);
    shrink_to(peak_bytes_ - used_bytes_);
  }

  void give(void* data, std::size_t bytes) {
    used_bytes_ -= std::min(bytes, used_bytes_);  // It may be older than the recycler.
    if (bytes > most_idle_bytes) return std::free(data);
    if (count_ == most_idle_blocks) std::free(remove(idle_.data()));
    shrink_to(most_idle_bytes - bytes);
    idle_.at(count_++) = {data, bytes};
    idle_bytes_ += bytes;
  }

  void forget_use() { used_bytes_ = 0; }

  void release() {
    shrink_to(0);
    peak_bytes_ = used_bytes_;
  }

  [[nodiscard]] std::size_t idle_bytes() const { return idle_bytes_; }

 private:
  struct Block {
    void* data;
    std::size_t bytes;
  };

  Block* end() { return idle_.data() + count_; }

  void* remove(Block* block) {
    void* const data = block->data;
    idle_bytes_ -= block->bytes;
    std::copy(block + 1, end(), block);
    --count_;
    return data;
  }

  void shrink_to(std::size_t bytes) {
    while (idle_bytes_ > bytes) std::free(remove(idle_.data()));
  }

  std::array<Block, most_idle_blocks> idle_{};  ///< The oldest first.
  std::size_t count_ = 0;
  std::size_t idle_bytes_ = 0;
  std::size_t used_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

Recycler recycler;
PyDataMem_Handler* numpys = nullptr;

/// Nothing waits for it, so a child that was forked while it was held goes on without the recycler.
std::mutex mutex;

std::unique_lock<std::mutex> turn() { return {mutex, std::try_to_lock}; }

void* allocate(void* context, std::size_t bytes) {
  if (bytes >= least_bytes) {
    if (const auto lock = turn()) {
      if (void* const data = recycler.take(bytes)) return data;
    }
  }
  void* const data = numpys->allocator.malloc(context, bytes);
  if (data != nullptr) return data;
  if (const auto lock = turn()) recycler.forget_use();
  release_recycled();
  return numpys->allocator.malloc(context, bytes);
}

void* allocate_zeros(void* context, std::size_t count, std::size_t item_bytes) {
  void* const data = numpys->allocator.calloc(context, count, item_bytes);
  if (data != nullptr && count * item_bytes >= least_bytes) {
    if (const auto lock = turn()) recycler.make_room(count * item_bytes);
  }
  return data;
}

void deallocate(void* context, void* data, std::size_t bytes) {
  if (data != nullptr && bytes >= least_bytes) {
    if (const auto lock = turn()) return recycler.give(data, malloc_usable_size(data));
  }
  numpys->allocator.free(context, data, bytes);
}

}  // namespace

void set_recycling(bool is_on) {
  static PyDataMem_Handler ours;
  if (numpys == nullptr) {
    if (PyArray_ImportNumPyAPI() < 0) throw nanobind::python_error();
    void* const found = PyCapsule_GetPointer(PyDataMem_DefaultHandler, "mem_handler");
    if (found == nullptr) throw nanobind::python_error();
    numpys = static_cast<PyDataMem_Handler*>(found);
    ours = *numpys;
    ours.allocator.malloc = allocate;
    ours.allocator.calloc = allocate_zeros;
    ours.allocator.free = deallocate;
  }
  if (const auto lock = turn()) recycler.forget_use();  // It will not see those blocks come back.
  PyCapsule_SetPointer(PyDataMem_DefaultHandler, is_on ? &ours : numpys);
}

std::size_t recycled_bytes() {
  const auto lock = turn();
  return lock ? recycler.idle_bytes() : 0;
}

void release_recycled() {
  if (const auto lock = turn()) recycler.release();
}

}  // namespace serrate::detail::python
