#include <serrate/kernels/engine/arena.hpp>

#include <algorithm>
#include <new>
#include <utility>

namespace serrate::detail {
namespace {

constexpr std::size_t alignment = 256;  // As a GPU's own allocations, for coalesced access.
constexpr std::size_t least_block = std::size_t{1} << 16;

}  // namespace

Arena::Arena(std::function<void*(std::size_t)> allocate, std::function<void(void*)> deallocate)
    : allocate_(std::move(allocate)), deallocate_(std::move(deallocate)) {}

Arena::~Arena() { release(); }

void* Arena::take(std::size_t bytes, bool separate) {
  const std::size_t end = used_ + (bytes + alignment - 1) / alignment * alignment;
  void* piece = nullptr;
  if (separate || end > capacity_) {
    overflow_.reserve(overflow_.size() + 1);
    piece = allocate_(std::max<std::size_t>(bytes, 1));
    overflow_.push_back(piece);
    outgrown_ = outgrown_ || !separate;
  } else {
    piece = block_ + used_;
  }
  used_ = end;
  peak_ = std::max(peak_, end);
  return piece;
}

void Arena::restart() {
  used_ = 0;
  free_overflow();
  if (!outgrown_) return;
  // The margin keeps slowly growing inputs from reallocating on every call.
  const std::size_t peak = peak_;
  const std::size_t wanted = std::max(least_block, peak + peak / 8);
  release();
  peak_ = peak;
  try {
    block_ = static_cast<std::byte*>(allocate_(wanted));
    capacity_ = wanted;
  } catch (const std::bad_alloc&) {
    peak_ = 0;  // Smaller calls still work, and grow the block again.
  }
}

void Arena::release() {
  free_overflow();
  if (block_ != nullptr) deallocate_(block_);
  block_ = nullptr;
  capacity_ = used_ = peak_ = 0;
  outgrown_ = false;
}

void Arena::free_overflow() {
  for (void* piece : overflow_) deallocate_(piece);
  overflow_.clear();
}

}  // namespace serrate::detail
