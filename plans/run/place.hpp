// Where a plan runs. The caller brings the engines, the threads and the memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <serrate/kernels/engine/host_engine.hpp>
#include <serrate/plans/action.hpp>

namespace serrate::detail::plans {

/// Gives so many bytes, or throws std::bad_alloc. The buffer's size is left to the caller.
using Allocate = std::function<Buffer(std::size_t bytes)>;

/// `chains::run_chain`, which only a program with Kokkos has.
using RunChain = void (*)(EngineBase& engine, const chains::Chain& chain, Index rows);

template <class Function>
Job job_of(const Function& function) {
  return {[](const void* state, Index number) { (*static_cast<const Function*>(state))(number); },
          &function};
}

/// What one thread runs morsels with.
struct Worker {
  EngineBase* engine = nullptr;
  Allocate allocate;
  bool gives_results = false;  ///< Whether its buffers are those of `Place::allocate_result`.
};

/// The defaults are the host's. None of them changes a result.
struct Limits {
  /// The first morsel measures the plan.
  Index first_rows = 512;
  Index most_rows = 32768;

  /// Later morsels aim to hold so many bytes at once, inputs included. That is a peak, so
  /// most steps stay in the second-level cache, on columns that hide the 100 ns that a step costs.
  std::size_t aimed_bytes = std::size_t{1} << 20;

  /// A morsel that needs more is given up and cut smaller, unless it is one row.
  std::size_t most_bytes = std::size_t{4} << 20;

  /// For each thread: the results that wait to be copied to their places, and the spare outputs.
  std::size_t waiting_bytes = std::size_t{4} << 20;
  std::size_t spare_bytes = std::size_t{28} << 20;
};

struct Place {
  std::vector<Worker> workers;  ///< Their engines use no threads.
  Threads* threads = nullptr;

  /// For a row that is too large for a morsel. Its engine uses all threads.
  std::optional<Worker> for_large_rows{};

  /// Only the thread that runs the plan calls it.
  Allocate allocate_result{};

  /// A device has it. Arithmetic then runs as chains, and inputs take no room in a morsel.
  RunChain run_chain = nullptr;

  Limits limits{};

  [[nodiscard]] bool is_device() const { return run_chain != nullptr; }
};

/// The place of a device. A plan takes all its rows at once, unless it would then hold much more
/// memory than the arrays that it was recorded on.
inline Place whole_column_place(EngineBase& engine, const Allocate& allocate, RunChain run_chain,
                                std::size_t input_bytes) {
  const std::size_t most_bytes = std::max(2 * input_bytes, std::size_t{32} << 20);
  const Limits limits{none, none, most_bytes / 4 * 3, most_bytes, SIZE_MAX, most_bytes / 4};
  return {{{&engine, allocate, true}}, nullptr, std::nullopt, allocate, run_chain, limits};
}

}  // namespace serrate::detail::plans
