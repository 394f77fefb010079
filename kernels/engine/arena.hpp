#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace serrate::detail {

/// Scratch memory that successive calls reuse, so that a warm kernel allocates nothing.
class Arena {
 public:
  /// `allocate` throws std::bad_alloc when it fails.
  Arena(std::function<void*(std::size_t)> allocate, std::function<void(void*)> deallocate);
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Uninitialised memory that lasts until `restart`. A `separate` piece is its own allocation.
  void* take(std::size_t bytes, bool separate);

  /// The bytes taken since `restart`; `rewind` gives back all that was taken after such a point.
  [[nodiscard]] std::size_t used() const { return used_; }
  void rewind(std::size_t used) { used_ = used; }

  /// Gives back every piece. If they overflowed the main block, it grows to hold them next time.
  void restart();

  /// Frees all memory.
  void release();

  /// The most bytes that were in use at once since the main block was last released.
  [[nodiscard]] std::size_t peak() const { return peak_; }

 private:
  void free_overflow();

  std::function<void*(std::size_t)> allocate_;
  std::function<void(void*)> deallocate_;
  std::byte* block_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t used_ = 0;
  std::size_t peak_ = 0;
  std::vector<void*> overflow_;
  bool outgrown_ = false;
};

}  // namespace serrate::detail
