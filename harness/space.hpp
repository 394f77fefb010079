// Where calls run, chosen at run time. It includes no Kokkos.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <serrate/harness/values.hpp>

namespace serrate::detail::harness {

/// Keeps Kokkos initialised. A process has one, which outlives its spaces.
class Runtime {
 public:
  /// With 0 threads, OpenMP decides how many there are.
  explicit Runtime(int threads = 0);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
};

/// The spaces of this build: "reference"; "serial", the host kernels in the calling thread;
/// "openmp"; and "cuda", or without a GPU "teams", which runs the portable form on the host just as
/// a GPU would.
/// The last is the fastest that there is. Needs no `Runtime`.
std::vector<std::string> space_names();

/// The hardware and the versions, as (what, value): "cpu", "threads", "gpu", "kokkos", "compiler"
/// and so on. Needs a `Runtime`.
std::vector<std::pair<std::string, std::string>> describe_machine();

/// How a call runs. None of it may change a result.
struct Mode {
  bool portable = false;    ///< The portable form; on "serial", the tuned one without vector code.
  bool forced = false;      ///< `Tuning::forced()`, and not the default thresholds.
  bool deferred = false;    ///< A call's error comes from `Space::wait`.
  bool misaligned = false;  ///< Buffers start a few items past an aligned address, as slices do.
  std::uint8_t poison = 0xa5;  ///< Fills the bytes of outputs before a call.
};

/// For example "portable, forced thresholds, deferred".
std::string to_string(const Mode& mode);

/// Two buffers of a call in the same memory. Where both are read, the second's items stand.
struct Overlap {
  struct Row {
    std::size_t parameter;
    std::size_t row;
  };

  Row first;
  Row second;         ///< Its items are no wider than the first's.
  std::size_t shift;  ///< The bytes from the first's start to the second's: whole items of that.
};

struct SpaceOptions {
  /// Use no more than this many of the runtime's threads on "openmp"; 0 for all.
  int threads = 0;

  /// Give each buffer and each piece of scratch an allocation of its exact size, for a memory
  /// checker. Always so under AddressSanitizer, or if SERRATE_EXACT_BUFFERS is in the environment.
  bool exact_buffers = false;

  /// Launch on a new Kokkos instance, which on a GPU is a new stream, and not on the default one.
  bool own_instance = false;
};

class Memory;

/// An engine and its memory. One thread uses a space at a time.
class Space {
 public:
  /// Throws std::invalid_argument, naming the choices, unless `name` is in `space_names()`.
  /// All but "reference" and "serial" need a `Runtime`.
  explicit Space(std::string_view name, const SpaceOptions& options = {});
  ~Space();
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_reference() const { return engine_ == nullptr; }
  [[nodiscard]] bool is_device() const { return is_device_; }  ///< "cuda" or "teams".
  [[nodiscard]] bool on_gpu() const;
  [[nodiscard]] bool exact_buffers() const;

  /// The host threads that a call may use.
  [[nodiscard]] int threads() const;

  /// Uploads the call, runs it on poisoned outputs, waits, and downloads the outputs. Throws
  /// std::runtime_error if a small call changed an input or the bytes between its buffers.
  Result run(const Call& call, const Mode& mode = {}, const std::optional<Overlap>& overlap = {});

  /// Waits for deferred calls, and returns their first failure.
  Status wait();

  /// The most scratch bytes in use at once since `release_scratch`.
  [[nodiscard]] std::size_t scratch_peak() const;
  void release_scratch();

  /// Makes the engine run in this mode, until the next.
  void set_mode(const Mode& mode);

  /// For calls that are not staged. The reference has no engine.
  [[nodiscard]] EngineBase& engine() { return *engine_; }
  [[nodiscard]] Memory& memory() { return *memory_; }

 private:
  friend class StagedCopy;

  std::string name_;
  std::unique_ptr<Memory> memory_;
  std::unique_ptr<class ThreadLimit> threads_;
  std::unique_ptr<EngineBase> engine_;
  std::unique_ptr<EngineBase> other_form_;  ///< On "openmp", the engine that is not in use.
  bool is_device_ = false;
  bool own_instance_;
};

/// A call whose buffers are in a space's memory, to be run any number of times. It does not refer
/// to `call` once made.
class StagedCall {
 public:
  StagedCall(Space& space, const Call& call, const Mode& mode = {},
             const std::optional<Overlap>& overlap = {});
  ~StagedCall();
  StagedCall(const StagedCall&) = delete;
  StagedCall& operator=(const StagedCall&) = delete;

  /// Calls the kernel, and waits for it unless the mode is deferred.
  Status run();

  /// Chooses the form of later runs, in place of the mode's.
  void set_portable(bool portable);

  /// Whether the kernel has in/out buffers, so that a second run would see other inputs.
  [[nodiscard]] bool changes_inputs() const;

  /// Gives the in/out buffers their first values again, and waits.
  void restore();

  /// The outputs as they are now, as in `Result`.
  [[nodiscard]] std::vector<std::vector<Buffer>> download() const;

  /// The arguments as the catalog takes them, with addresses in the space's memory.
  [[nodiscard]] catalog::Arguments arguments() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A copy of `bytes` bytes within a space's memory, by all its threads. It moves twice as many.
class StagedCopy {
 public:
  StagedCopy(Space& space, std::size_t bytes);
  ~StagedCopy();
  StagedCopy(const StagedCopy&) = delete;
  StagedCopy& operator=(const StagedCopy&) = delete;

  /// Copies, and waits.
  void run();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace serrate::detail::harness
