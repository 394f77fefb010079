// What is behind a `Workspace`, for code that does not include Kokkos.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

#include <serrate/arrays/detail/node.hpp>
#include <serrate/arrays/error.hpp>
#include <serrate/kernels/engine/engine.hpp>

namespace serrate::detail::arrays {

/// Keeps the memory of dead arrays for new ones. On a GPU, allocating and freeing take longer than
/// most operations; on the host, so does the first touch of a page.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  Pool(void* (*allocate)(std::size_t), void (*deallocate)(void*))
      : allocate_(allocate), deallocate_(deallocate) {}
  ~Pool() { release(); }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  /// Uninitialised memory. Throws std::bad_alloc.
  std::shared_ptr<const void> take(std::size_t bytes);

  /// Frees the memory that no array uses.
  void release();

  /// The most bytes that were allocated at once.
  std::size_t peak();

 private:
  struct Block {
    void* data;
    std::size_t bytes;
  };

  Block find(std::size_t bytes);
  void give_back(Block block) noexcept;

  /// Frees idle blocks until it holds no more than `bytes`, and has few.
  void shrink_to(std::size_t bytes);

  void* (*allocate_)(std::size_t);
  void (*deallocate_)(void*);
  std::mutex mutex_;
  std::vector<Block> idle_;  ///< The longest idle first.
  std::size_t blocks_ = 0;
  std::size_t held_ = 0;
  std::size_t used_ = 0;
  std::size_t most_held_ = 0;
  std::size_t most_used_ = 0;
};

/// Where memory is, by the numbers of Arrow's C Device interface.
struct Device {
  enum : std::int32_t { cpu = 1, cuda = 2, cuda_host = 3, other = 12, cuda_managed = 13 };

  std::int32_t type = cpu;
  std::int64_t id = -1;

  bool operator==(const Device&) const = default;
};

struct Runtime {
  void require_kokkos() const {
    if (engine == nullptr) throw std::logic_error("serrate: use arrays before Kokkos::finalize");
  }

  std::shared_ptr<Pool> pool;
  EngineBase* engine = nullptr;  ///< Null once Kokkos is finalised.
  Device device;
  void (*wait_for)(void* event) = nullptr;  ///< Null if the device's events are unknown here.
  std::recursive_mutex mutex;
};

/// One public operation under way. It has its runtime to itself.
class ArrayCall {
 public:
  ArrayCall(Runtime& runtime, const char* operation)
      : runtime_(runtime), operation_(operation), lock_(runtime.mutex) {
    runtime.require_kokkos();
    engine().refuse_capture();
  }

  [[nodiscard]] Runtime& runtime() const { return runtime_; }
  [[nodiscard]] EngineBase& engine() const { return *runtime_.engine; }
  [[nodiscard]] const char* operation() const { return operation_; }

  /// Runs `body`, which uses the engine, waits for it, and throws if it failed.
  template <class Body>
  void run(const Body& body) const {
    check(engine().call(operation_, body));
  }

  [[noreturn]] void refuse(const std::string& cause, Index list = none, Index index = none) const {
    throw ArrayError(operation_, cause, list, index);
  }

  /// Refuses two arrays of different sizes.
  void require_same_size(const Node& a, const Node& b) const;

  /// An uninitialised leaf.
  [[nodiscard]] Node allocate(Kind kind, Index size) const;

  /// An uninitialised array of a type without lists.
  [[nodiscard]] Node allocate(const Type& type, Index size) const;

  /// A leaf with a copy of host memory.
  [[nodiscard]] Node upload(Kind kind, const void* items, Index size) const;

  /// An item of a leaf of 32- or 64-bit integers.
  [[nodiscard]] Index read(const Node& integers, Index i) const;

  /// A leaf for a kernel. It is good inside `run` only.
  template <class T = Index>
  [[nodiscard]] Out<T> span(const Node& leaf) const {
    return {leaf.as<T>(), leaf.size, engine().fault()};
  }

 private:
  void check(const Status& status) const;

  Runtime& runtime_;
  const char* operation_;
  std::lock_guard<std::recursive_mutex> lock_;
};

}  // namespace serrate::detail::arrays
