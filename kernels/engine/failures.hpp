// How the threads of a Kokkos engine report the first failure. Only a failing item pays.
#pragma once

#include <Kokkos_Atomic.hpp>
#include <cstdint>

#include <serrate/core/span.hpp>
#include <serrate/core/status.hpp>
#include <serrate/kernels/engine/relaxed.hpp>

namespace serrate::detail {

/// The first failure since the engine last waited.
struct FailureSlot {
  std::uint64_t stage = 0;  ///< The reporter that it came through; 0 while there is none.
  Index position = none;
  Index identity = none;
  Index attempt = none;
  int error = 0;
  int lock = 0;
};

/// Lowers the slot's position, and writes the details under a lock. A thread stops waiting for the
/// lock as soon as a lower position arrives, so few ever hold it.
[[gnu::noinline]] SERRATE_FUNCTION void record_failure(FailureSlot* slot, int* signal,
                                                       std::uint64_t stage, Index position,
                                                       Error error, Index identity, Index attempt) {
  const std::uint64_t failed = relaxed_load(&slot->stage);
  if (failed != 0 && failed != stage) return;
  if (relaxed_load(&slot->position) <= position) return;
  if (Kokkos::atomic_fetch_min(&slot->position, position) <= position) return;
  // The lock is released inside the loop, for devices whose threads run in lockstep.
  for (bool done = false; !done && relaxed_load(&slot->position) == position;) {
    if (Kokkos::atomic_compare_exchange(&slot->lock, 0, 1) != 0) continue;
    Kokkos::memory_fence();
    if (relaxed_load(&slot->position) == position) {
      relaxed_store(&slot->error, static_cast<int>(error));
      relaxed_store(&slot->identity, identity);
      relaxed_store(&slot->attempt, attempt);
      relaxed_store(&slot->stage, stage);
      Fault(signal).raise();
    }
    Kokkos::memory_fence();
    Kokkos::atomic_exchange(&slot->lock, 0);
    done = true;
  }
}

class KokkosReporter {
 public:
  KokkosReporter(FailureSlot* slot, int* signal, std::uint64_t stage)
      : slot_(slot), signal_(signal), stage_(stage) {}

  SERRATE_FUNCTION void operator()(Index position, Check check) const {
    if (!check.failed()) return;
    record_failure(slot_, signal_, stage_, position, check.error, check.identity, check.attempt);
  }

 private:
  FailureSlot* slot_;
  int* signal_;
  std::uint64_t stage_;
};

/// A flag for one launch to raise and later ones to see. Each has a number of its own, which it
/// stores when raised, so none needs clearing.
class KokkosFlag {
 public:
  KokkosFlag(std::uint64_t* raised, std::uint64_t number) : raised_(raised), number_(number) {}

  SERRATE_FUNCTION void raise() const { relaxed_store(raised_, number_); }
  [[nodiscard]] SERRATE_FUNCTION bool raised() const { return *raised_ == number_; }

 private:
  std::uint64_t* raised_;
  std::uint64_t number_;
};

/// Notes that some position fails, not which is the lowest. That takes two predicated stores, where
/// the branch of a reporter or of an atomic would keep a thread's next loads from being issued.
class KokkosWatch {
 public:
  KokkosWatch(KokkosFlag flag, Index* suspect) : flag_(flag), suspect_(suspect) {}

  SERRATE_FUNCTION void operator()(Index position, Check check) const {
    if (!check.failed()) return;
    flag_.raise();
    relaxed_store(suspect_, position);
  }

  /// For a later launch: a position that failed, or -1.
  [[nodiscard]] SERRATE_FUNCTION Index suspect() const { return flag_.raised() ? *suspect_ : -1; }

 private:
  KokkosFlag flag_;
  Index* suspect_;
};

}  // namespace serrate::detail
