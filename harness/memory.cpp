#include <serrate/harness/memory.hpp>

#include <algorithm>
#include <cstring>
#include <future>
#include <new>
#include <utility>

#include <serrate/harness/kokkos/backend.hpp>
#include <serrate/harness/parallel.hpp>

namespace serrate::detail::harness {

void Memory::Free::operator()(std::byte* block) const {
  if (on_device) {
    backend::device_free(block);
  } else {
    ::operator delete (block, std::align_val_t{alignment});
  }
}

Memory::Block Memory::allocate(std::size_t bytes) const {
  const bool on_device = device_ != nullptr;
  void* const data = on_device ? backend::device_allocate(bytes)
                               : ::operator new (bytes, std::align_val_t{alignment});
  if (!on_device) prefer_huge_pages(data, bytes);
  return {{static_cast<std::byte*>(data), Free{on_device}}, bytes};
}

Memory::Block Memory::borrow(std::size_t bytes) {
  constexpr std::size_t least = std::size_t{1} << 20;
  if (spare_.data != nullptr && spare_.bytes >= bytes) return std::exchange(spare_, Block{});
  spare_ = Block{};
  return allocate(std::max(least, bytes + bytes / 8));
}

void Memory::give_back(Block block) {
  if (block.bytes > spare_.bytes) spare_ = std::move(block);
}

void Memory::upload(std::byte* to, const std::byte* from, std::size_t bytes) {
  if (device_ == nullptr || bytes == 0) return copy_bytes(to, from, bytes);
  if (bytes < upload_piece) return device_->copy_from_host(to, from, bytes);

  // A driver moves pageable memory with one thread. Here several fill a piece while the one before
  // it crosses the bus.
  if (pinned_ == nullptr)
    pinned_ = {backend::pinned_allocate(2 * upload_piece), backend::pinned_free};
  const auto slot = [&](std::size_t at) {
    return static_cast<std::byte*>(pinned_.get()) + at % (2 * upload_piece);
  };
  const auto length = [&](std::size_t at) { return std::min(upload_piece, bytes - at); };
  const auto pin = [&](std::size_t at) {
    if (at < bytes) copy_bytes(slot(at), from + at, length(at));
  };
  pin(0);
  for (std::size_t at = 0; at < bytes; at += upload_piece) {
    std::future<void> next = std::async(std::launch::async, pin, at + upload_piece);
    device_->copy_from_host(to + at, slot(at), length(at));
    next.get();
  }
}

void Memory::download(std::byte* to, const std::byte* from, std::size_t bytes) const {
  if (device_ == nullptr || bytes == 0) return copy_bytes(to, from, bytes);
  device_->copy_to_host(to, from, bytes);
}

void Memory::copy(std::byte* to, const std::byte* from, std::size_t bytes) const {
  if (device_ == nullptr || bytes == 0) return copy_bytes(to, from, bytes);
  backend::device_copy(*device_, to, from, bytes);
}

void Memory::fill(std::byte* to, std::uint8_t byte, std::size_t bytes) const {
  if (bytes == 0) return;
  if (device_ != nullptr) return backend::device_fill(*device_, to, byte, bytes);
  std::memset(to, byte, bytes);
}

}  // namespace serrate::detail::harness
