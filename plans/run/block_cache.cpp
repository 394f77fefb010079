#include <serrate/plans/run/block_cache.hpp>

#include <bit>
#include <new>

namespace serrate::detail::plans {
namespace {

constexpr std::align_val_t cache_line{64};

/// NumPy takes buffers that touch for overlapping ones, and then leaves its vector code.
constexpr std::size_t margin_bytes = 64;

}  // namespace

Buffer BlockCache::allocate(std::size_t bytes) {
  const auto size_class = static_cast<unsigned>(std::bit_width(bytes + margin_bytes - 1));
  const std::size_t capacity = std::size_t{1} << size_class;
  std::vector<void*>& idle = idle_[size_class];
  void* block = nullptr;
  if (idle.empty()) {
    block =
        ::operator new(capacity > most_idle_bytes ? bytes + margin_bytes : capacity, cache_line);
  } else {
    block = idle.back();
    idle.pop_back();
    idle_bytes_ -= capacity;
  }
  const auto give_back = [this, size_class](void* freed) { take_back(freed, size_class); };
  return {{block, give_back}, static_cast<std::byte*>(block)};
}

void BlockCache::take_back(void* block, unsigned size_class) {
  const std::size_t capacity = std::size_t{1} << size_class;
  if (idle_bytes_ + capacity > most_idle_bytes) return ::operator delete(block, cache_line);
  idle_[size_class].push_back(block);
  idle_bytes_ += capacity;
}

void BlockCache::release() {
  for (std::vector<void*>& idle : idle_) {
    for (void* const block : idle) ::operator delete(block, cache_line);
    idle.clear();
  }
  idle_bytes_ = 0;
}

}  // namespace serrate::detail::plans
