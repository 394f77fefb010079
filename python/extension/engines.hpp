#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <serrate/kernels/engine/engine.hpp>

namespace serrate::detail::python {

/// An engine, which one call has to itself.
struct Lease {
  std::uintptr_t stream = 0;
  nanobind::object owner;  ///< Keeps the stream open for as long as the engine.
  std::unique_ptr<EngineBase> engine;
};

/// The engines that wait, with their scratch, for a later call. A `Turn` guards them.
class IdleEngines {
 public:
  explicit IdleEngines(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// The latest on that stream; its `engine` is null if there is none.
  Lease take(std::uintptr_t stream);

  /// Keeps it, and destroys the oldest while there are too many or they hold too much.
  void give(Lease lease);

  void clear();

  /// Of scratch, not counting the margin of an eighth by which it grows.
  [[nodiscard]] std::size_t bytes() const;

 private:
  Lease remove(std::size_t place);

  std::size_t most_bytes_;
  std::vector<Lease> idle_;  ///< Oldest first.
};

}  // namespace serrate::detail::python
