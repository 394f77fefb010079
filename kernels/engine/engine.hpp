#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <serrate/core/footprint.hpp>
#include <serrate/core/span.hpp>
#include <serrate/core/status.hpp>
#include <serrate/kernels/engine/arena.hpp>
#include <serrate/kernels/primitives/tuning.hpp>

namespace serrate::detail {

class HostEngine;
class KokkosEngine;

/// The state behind a `Context` that does not depend on where kernels run: scratch, tuning and the
/// progress of calls. One thread uses an engine at a time.
class EngineBase {
 public:
  virtual ~EngineBase() = default;
  EngineBase(const EngineBase&) = delete;
  EngineBase& operator=(const EngineBase&) = delete;

  Tuning& tuning() { return tuning_; }
  [[nodiscard]] bool deferred() const { return deferred_; }
  void set_deferred(bool deferred) { deferred_ = deferred; }

  /// Throws std::logic_error, and changes nothing, if the engine's stream is being captured in a
  /// CUDA graph. `call` asks first, and so must code that allocates, copies or waits outside one.
  virtual void refuse_capture() const {}

  /// Runs `body` as one call of `kernel`, a name that must outlive the call's status.
  template <class Body>
  Status call(const char* kernel, const Body& body) {
    refuse_capture();
    kernel_ = kernel;
    fault_ = begin_call();
    arena_.rewind(0);
    try {
      body();
    } catch (const std::bad_alloc&) {
      fail(Error::out_of_memory);
    }
    end_call();
    arena_.restart();
    return deferred_ ? Status{} : wait();
  }

  /// Waits for all calls, and returns the first failure since the last wait.
  Status wait() {
    settle();
    return std::exchange(first_failure_, Status{});
  }

  /// Goes on where another engine stops: waits for it, and takes over its first failure.
  void take_over(EngineBase& other) {
    note(other.wait());
    deferred_ = other.deferred_;
  }

  /// The fault flag of the current call.
  [[nodiscard]] Fault fault() const { return fault_; }

  /// Fails the current call for a reason that the host knows, unless it has failed already.
  virtual void fail(Error error, Index identity = none, Index attempt = none) = 0;

  /// `count` uninitialised items, which last until the call or the enclosing `ScratchScope` ends.
  template <class T>
  Out<T> scratch(Index count) {
    count = greater(count, 0);
    if (count > (Index{1} << 56) / Index{sizeof(T)}) throw std::bad_alloc();
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
    return {static_cast<T*>(arena_.take(bytes, tuning_.separate_scratch)), count, fault_};
  }

  /// Copies host values into scratch. Blocks.
  template <class T>
  In<T> upload(std::span<const T> values) {
    const Out<T> copy = scratch<T>(static_cast<Index>(values.size()));
    if (!values.empty()) copy_from_host(copy.data(), values.data(), values.size_bytes());
    return copy;
  }

  /// Item `i` of a span, on the host. Blocks, so a kernel that uses it says so.
  template <class T>
  T read(const In<T>& span, Index i) {
    static_assert(std::is_floating_point_v<T> || std::has_unique_object_representations_v<T>,
                  "no kernel stores padding, so the copy would read uninitialised memory");
    static_assert(sizeof(T) <= most_read_bytes);
    T value{};
    const Window<const T> item = span.subspan(i, 1);
    if (item.size() == 1) read_item(&value, item.data(), sizeof(T));
    return value;
  }

  Arena& arena() { return arena_; }
  Footprint& footprint() { return footprint_; }

  /// Whether it is a `KokkosEngine`, and not a `HostEngine`.
  [[nodiscard]] virtual bool is_kokkos() const = 0;
  virtual void copy_from_host(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy_to_host(void* to, const void* from, std::size_t bytes) = 0;

  /// What profilers see of a launch: "serrate::list_array::validity/map".
  [[nodiscard]] std::string label(const char* phase) const {
    return std::string("serrate::") + kernel_ + "/" + phase;
  }

 protected:
  static constexpr std::size_t most_read_bytes = 64;

  virtual void read_item(void* to, const void* from, std::size_t bytes) {
    copy_to_host(to, from, bytes);
  }

  EngineBase(std::function<void*(std::size_t)> allocate, std::function<void(void*)> deallocate)
      : arena_(std::move(allocate), std::move(deallocate)) {}

  virtual Fault begin_call() = 0;
  virtual void end_call() = 0;

  /// Waits for the calls under way, and passes their outcomes to `note` in order.
  virtual void settle() = 0;

  void note(const Status& status) {
    if (first_failure_.ok()) first_failure_ = status;
  }

  [[nodiscard]] const char* kernel() const { return kernel_; }

 private:
  Tuning tuning_;
  Arena arena_;
  Footprint footprint_;
  Status first_failure_;
  Fault fault_;
  const char* kernel_ = "";
  bool deferred_ = false;
};

/// Gives back the scratch taken during its lifetime, for later launches of the call to reuse.
class ScratchScope {
 public:
  explicit ScratchScope(EngineBase& engine) : arena_(engine.arena()), used_(arena_.used()) {}
  ~ScratchScope() { arena_.rewind(used_); }
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;

 private:
  Arena& arena_;
  std::size_t used_;
};

/// The derived engine, for code that does not include Kokkos. Requires `engine.is_kokkos()`.
KokkosEngine& as_kokkos(EngineBase& engine);

}  // namespace serrate::detail
