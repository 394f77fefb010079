#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <serrate/kernels/engine/engine.hpp>

namespace serrate::detail::harness {

/// The memory of a space. Copies and fills wait.
class Memory {
 public:
  struct Free {
    bool on_device;
    void operator()(std::byte* block) const;
  };

  struct Block {
    std::unique_ptr<std::byte, Free> data;
    std::size_t bytes = 0;
  };

  /// What a block is aligned to.
  static constexpr std::size_t alignment = 256;

  /// An upload of at least so many bytes goes through pinned memory, in pieces of this size.
  static constexpr std::size_t upload_piece = std::size_t{1} << 27;

  /// `device` is the engine whose memory this is, or null for the host's.
  Memory(EngineBase* device, bool exact) : device_(device), exact_(exact) {}

  /// Whether each buffer must have a block of its own, which ends where it does.
  [[nodiscard]] bool exact() const { return exact_; }

  [[nodiscard]] Block allocate(std::size_t bytes) const;

  /// A block of at least `bytes`. The largest block given back is kept for the next loan, since an
  /// allocation on a GPU costs more than a small call.
  Block borrow(std::size_t bytes);
  void give_back(Block block);

  void upload(std::byte* to, const std::byte* from, std::size_t bytes);
  void download(std::byte* to, const std::byte* from, std::size_t bytes) const;
  void copy(std::byte* to, const std::byte* from, std::size_t bytes) const;
  void fill(std::byte* to, std::uint8_t byte, std::size_t bytes) const;

 private:
  EngineBase* device_;
  bool exact_;
  Block spare_{};
  std::shared_ptr<void> pinned_{};  ///< Two pieces.
};

}  // namespace serrate::detail::harness
