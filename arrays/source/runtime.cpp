#include <serrate/arrays/detail/runtime.hpp>

#include <algorithm>
#include <bit>
#include <exception>
#include <new>

namespace serrate {
namespace {

std::string describe(const char* operation, const std::string& cause, Index list, Index index) {
  std::string place;
  if (list != none) place = "list " + std::to_string(list);
  if (index != none) place += (place.empty() ? "index " : ", index ") + std::to_string(index);
  const std::string text = std::string("serrate::") + operation + ": " + cause;
  return place.empty() ? text : text + " (" + place + ")";
}

}  // namespace

ArrayError::ArrayError(const char* operation, const std::string& cause, Index list, Index index)
    : std::runtime_error(describe(operation, cause, list, index)),
      operation_(operation),
      list_(list),
      index_(index) {}

namespace detail::arrays {
namespace {

constexpr std::size_t block_unit = 256;

/// Each new array searches the idle blocks, of which a file's batches would leave thousands.
constexpr std::ptrdiff_t most_idle_blocks = 256;

/// No memory holds more items, and their bytes cannot overflow.
constexpr Index most_items = Index{1} << 56U;

/// The kernels' errors, in the words of arrays.
const char* cause_of(Error error) {
  switch (error) {
    case Error::start_negative:
      return "an offset is negative";
    case Error::offsets_decrease:
      return "the offsets decrease";
    case Error::offsets_beyond_content:
      return "an offset lies beyond the content";
    case Error::stops_before_starts:
      return "a count is negative";
    case Error::slice_length_differs:
      return "the lists differ in length";
    default:
      return message(error);
  }
}

}  // namespace

std::shared_ptr<const void> Pool::take(std::size_t bytes) {
  const Block block = find((bytes / block_unit + 1) * block_unit);
  return {block.data, [pool = shared_from_this(), block](const void*) { pool->give_back(block); }};
}

Pool::Block Pool::find(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  shrink_to(held_);
  auto best = idle_.end();
  for (auto block = idle_.begin(); block != idle_.end(); ++block) {
    const bool fits = block->bytes >= bytes && block->bytes / 2 <= bytes;
    if (fits && (best == idle_.end() || block->bytes <= best->bytes)) best = block;
  }
  Block block{nullptr, bytes};
  if (best != idle_.end()) {
    block = *best;
    idle_.erase(best);
  } else {
    // Idle blocks may add a quarter to what the arrays have needed at once.
    const std::size_t needed = std::max(most_used_, used_ + bytes);
    shrink_to(needed + needed / 4 - bytes);
    idle_.reserve(std::bit_ceil(blocks_ + 1));  // So that giving a block back cannot fail.
    for (int attempt = 0; block.data == nullptr; ++attempt) {
      try {
        block.data = allocate_(bytes);
      } catch (const std::exception&) {
        if (attempt > 0) throw std::bad_alloc();
        shrink_to(0);
      }
    }
    ++blocks_;
    held_ += bytes;
    most_held_ = std::max(most_held_, held_);
  }
  used_ += block.bytes;
  most_used_ = std::max(most_used_, used_);
  return block;
}

void Pool::give_back(Block block) noexcept {
  const std::lock_guard lock(mutex_);
  used_ -= block.bytes;
  idle_.push_back(block);
}

void Pool::shrink_to(std::size_t bytes) {
  auto block = idle_.begin();
  for (; block != idle_.end() && (held_ > bytes || idle_.end() - block > most_idle_blocks);
       ++block) {
    deallocate_(block->data);
    held_ -= block->bytes;
    --blocks_;
  }
  idle_.erase(idle_.begin(), block);
}

void Pool::release() {
  const std::lock_guard lock(mutex_);
  shrink_to(0);
  most_used_ = used_;
}

std::size_t Pool::peak() {
  const std::lock_guard lock(mutex_);
  return most_held_;
}

void ArrayCall::check(const Status& status) const {
  if (status.error == Error::out_of_memory) throw std::bad_alloc();
  if (!status.ok()) refuse(cause_of(status.error), status.identity, status.attempt);
}

void ArrayCall::require_same_size(const Node& a, const Node& b) const {
  if (a.size == b.size) return;
  refuse("one array has " + std::to_string(a.size) + " items and another " +
         std::to_string(b.size));
}

Node ArrayCall::allocate(Kind kind, Index size) const {
  if (size < 0 || size > most_items) throw std::bad_alloc();
  return {kind, size, runtime_.pool->take(size * item_bytes(kind))};
}

Node ArrayCall::allocate(const Type& type, Index size) const {
  if (is_leaf(type.kind)) return allocate(type.kind, size);
  Node node{type.kind, size};
  if (type.kind == Kind::maybe) node.data = allocate(Kind::boolean, size).data;
  for (const Type& child : type.children) node.children.push_back(allocate(child, size));
  return node;
}

Node ArrayCall::upload(Kind kind, const void* items, Index size) const {
  Node leaf = allocate(kind, size);
  if (size > 0) engine().copy_from_host(leaf.as<void>(), items, size * item_bytes(kind));
  return leaf;
}

Index ArrayCall::read(const Node& integers, Index i) const {
  const auto one = [&](auto value) {
    engine().copy_to_host(&value, integers.as<decltype(value)>() + i, sizeof value);
    return Index{value};
  };
  return integers.kind == Kind::int32 ? one(std::int32_t{}) : one(Index{});
}

}  // namespace detail::arrays
}  // namespace serrate
