// Runs probes on an engine, and moves their buffers to it and back.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <serrate/kernels/primitives/common/bytes.hpp>

#include "probes.hpp"
#include "runtime.hpp"
#include "shapes.hpp"

/// The name and the function of a probe or primitive, for `Rig::run`.
#define PROBE(name) #name, [](auto& engine, auto... arguments) { name(engine, arguments...); }

namespace serrate::detail::probes {

/// The first three serve a `HostEngine`. The others are a `KokkosEngine` on the host or the device.
enum class Workers : std::uint8_t { serial, kokkos_threads, five_threads, on_host, device };

struct Variant {
  std::string name;
  Workers workers;
  bool portable;  ///< As in `Tuning`.
  bool forced;    ///< With `Tuning::forced()`.

  friend std::ostream& operator<<(std::ostream& out, const Variant& variant) {
    return out << variant.name;
  }
};

std::vector<Variant> all_variants();

/// Bytes in an engine's memory. On a device, where no sanitizer watches, they lie between margins
/// that must be intact at the end.
class Memory {
 public:
  Memory(EngineBase& engine, bool on_device, const void* contents, std::size_t bytes,
         std::size_t shift);
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  [[nodiscard]] void* data() const { return static_cast<char*>(block_.get()) + before_; }
  void read(void* contents) const;

 private:
  EngineBase* engine_;
  std::size_t before_;
  std::size_t bytes_;
  std::size_t after_;
  std::shared_ptr<void> block_;
};

template <class T>
class Buffer {
 public:
  /// The buffer begins `shift` items after an aligned address.
  Buffer(EngineBase& engine, bool on_device, const std::vector<T>& items, int shift)
      : memory_(engine, on_device, items.data(), items.size() * sizeof(T), shift * sizeof(T)),
        size_(std::ssize(items)) {}

  [[nodiscard]] Out<T> span(Fault fault) const {
    return {static_cast<T*>(memory_.data()), size_, fault};
  }

  [[nodiscard]] std::vector<T> items() const {
    std::vector<T> items(size_);
    memory_.read(items.data());
    return items;
  }

 private:
  Memory memory_;
  Index size_;
};

class Rig {
 public:
  explicit Rig(const Variant& variant);

  EngineBase& engine() { return *engine_; }
  [[nodiscard]] bool on_device() const { return on_device_; }

  template <class T = Index>
  Buffer<T> buffer(const std::vector<T>& items, int shift = 0) {
    return {*engine_, on_device_, items, shift};
  }

  template <class T = Index>
  Buffer<T> filled(Index size, std::type_identity_t<T> value = 0, int shift = 0) {
    return buffer(std::vector<T>(size, value), shift);
  }

  /// One call of a probe, on numbers and buffers.
  template <class Probe, class... Arguments>
  Status run(const char* name, const Probe& probe, const Arguments&... arguments) {
    return engine_->call(name, [&] {
      if (engine_->is_kokkos()) return probe(as_kokkos(*engine_), adapt(arguments)...);
      probe(static_cast<HostEngine&>(*engine_), adapt(arguments)...);
    });
  }

 private:
  template <class T>
  Out<T> adapt(const Buffer<T>& buffer) {
    return buffer.span(engine_->fault());
  }

  template <class Number>
  static Number adapt(const Number& number) {
    return number;
  }

  bool on_device_;
  std::unique_ptr<Threads> threads_;
  std::unique_ptr<EngineBase> engine_;
};

/// Every test runs on every variant.
class Primitives : public testing::TestWithParam<Variant>, public Rig {
 protected:
  Primitives() : Rig(GetParam()) {}

  /// `size`, or far less where tiles are forced to be tiny.
  static Index large(Index size) { return GetParam().forced ? size / 64 : size; }

  /// As `large`, for millions of items. On the host only the tuned form with threads gets them all.
  static Index huge(Index size) {
    const Variant& variant = GetParam();
    const bool is_quick = variant.workers == Workers::device
                              ? has_cuda_forms()
                              : variant.workers == Workers::kokkos_threads && !variant.portable;
    return is_quick || variant.forced ? large(size) : size / 16;
  }
};

/// The error of every checking probe.
inline constexpr Error negative = Error::index_negative;

/// What an output holds where nothing may be stored.
inline constexpr Index untouched = -9;

/// The items, and one more that is `untouched`.
Indices with_spare(Indices items);

/// Runs `test(shift)` with outputs that go through the cache. On a host engine that has vectors, it
/// runs again with outputs that go past the cache and begin at several places in a line.
void on_both_routes(Rig& rig, const std::function<void(int)>& test);

testing::AssertionResult succeeded(const Status& status);
testing::AssertionResult faulted(const Status& status);
testing::AssertionResult failed(const Status& status, Error error, Index identity = none,
                                Index attempt = none);

/// Equal bit for bit, or else the first difference.
template <class T>
testing::AssertionResult holds(const Buffer<T>& buffer, const std::vector<T>& expected) {
  const std::vector<T> actual = buffer.items();
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "sizes differ";
  const auto* const bytes = reinterpret_cast<const char*>(actual.data());
  const auto* const end = bytes + actual.size() * sizeof(T);
  const auto* const wanted = reinterpret_cast<const char*>(expected.data());
  if (std::equal(bytes, end, wanted)) return testing::AssertionSuccess();
  const std::size_t i = (std::mismatch(bytes, end, wanted).first - bytes) / sizeof(T);
  return testing::AssertionFailure() << "item " << i << " of " << actual.size() << " is "
                                     << +actual[i] << ", not " << +expected[i];
}

}  // namespace serrate::detail::probes
