#include <serrate/kernels/primitives/device/engine.hpp>

#include <cstring>
#include <exception>
#include <new>

#include <serrate/kernels/primitives/device/launch.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <serrate/kernels/primitives/device/capture.hpp>
#endif

namespace serrate::detail {
namespace {

using DeviceMemory = DeviceSpace::memory_space;

template <class Memory>
using Bytes = Kokkos::View<char*, Memory, Kokkos::MemoryUnmanaged>;

template <class Memory>
using ConstBytes = Kokkos::View<const char*, Memory, Kokkos::MemoryUnmanaged>;

template <class Memory>
void* allocate(std::size_t bytes) {
  try {
    return Kokkos::kokkos_malloc<Memory>("serrate::scratch", bytes);
  } catch (const std::exception&) {
    throw std::bad_alloc();
  }
}

void refuse_capture_on([[maybe_unused]] const DeviceSpace& space) {
#ifdef KOKKOS_ENABLE_CUDA
  refuse_capture_of(space.cuda_stream());
#endif
}

struct Idle {
  SERRATE_FUNCTION void operator()(
      const Kokkos::TeamPolicy<DeviceSpace>::member_type& /*team*/) const {}
};

struct CopyByte {
  char* to;
  const char* from;

  SERRATE_FUNCTION void operator()(Index k) const { to[k] = from[k]; }
};

/// Until an instance has had some second-level team scratch, Kokkos allocates an empty block of it
/// for every launch of teams.
void reserve_team_scratch(const DeviceSpace& space) {
  Kokkos::TeamPolicy<DeviceSpace> policy(space, 1, 1);
  const std::lock_guard lock(kokkos_launch_mutex);
  Kokkos::parallel_for("serrate::reserve", policy.set_scratch_size(1, Kokkos::PerTeam(8)), Idle{});
}

}  // namespace

template <class Memory>
void DeviceEngine::Free<Memory>::operator()(void* block) const {
  if (Kokkos::is_finalized()) return;  // Kokkos would abort.
  space.fence("serrate::free");
  Kokkos::kokkos_free<Memory>(block);
}

DeviceEngine::DeviceEngine(const DeviceSpace& space)
    : EngineBase(allocate<DeviceMemory>, Free<DeviceMemory>{space}),
      space_(space),
      state_(nullptr, {space}),
      signals_(nullptr, {space}),
      notice_board_(nullptr, {space}),
      concurrency_(space.concurrency()) {
  refuse_capture_on(space);
  state_.reset(static_cast<State*>(allocate<DeviceMemory>(sizeof(State))));
  signals_.reset(new (allocate<Kokkos::SharedHostPinnedSpace>(sizeof(Signals))) Signals);
  pending_.reserve(most_pending);
  reserve_team_scratch(space);
#ifdef SERRATE_CUDA_FORMS
  notice_board_.reset(static_cast<char*>(allocate<DeviceMemory>(notice_board_bytes)));
  Kokkos::deep_copy(space, Bytes<DeviceMemory>(notice_board_.get(), notice_board_bytes), 0);
#endif
  const State initial;
  copy_from_host(state_.get(), &initial, sizeof initial);
}

DeviceEngine::~DeviceEngine() = default;

void DeviceEngine::refuse_capture() const { refuse_capture_on(space_); }

void DeviceEngine::fail(Error error, Index identity, Index attempt) {
  if (error == Error::out_of_memory) {
    // The call may have ended between `take_counters` and the launch that clears the next ones.
    const State initial;
    copy_from_host(state_->counters, initial.counters, sizeof initial.counters);
  }
  PendingCall& call = pending_.back();
  if (call.host_failure.failed()) return;
  call.host_failure = detail::fail(error, identity, attempt);
  call.host_stage = ++stages_;
}

void DeviceEngine::copy_from_host(void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(space_, Bytes<DeviceMemory>(static_cast<char*>(to), bytes),
                    ConstBytes<Kokkos::HostSpace>(static_cast<const char*>(from), bytes));
  space_.fence("serrate::copy_from_host");
}

void DeviceEngine::copy_to_host(void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(space_, Bytes<Kokkos::HostSpace>(static_cast<char*>(to), bytes),
                    ConstBytes<DeviceMemory>(static_cast<const char*>(from), bytes));
  space_.fence("serrate::copy_to_host");
}

// A launch follows the one before it some 6 µs sooner than a copy does.
void DeviceEngine::read_item(void* to, const void* from, std::size_t bytes) {
  launch_workers(*this, "read", static_cast<Index>(bytes),
                 CopyByte{signals_->item, static_cast<const char*>(from)});
  space_.fence("serrate::read");
  std::memcpy(to, signals_->item, bytes);
}

Fault DeviceEngine::begin_call() {
  if (pending_.size() == most_pending) settle();
  int* const flag = &signals_->faults[pending_.size()];
  *flag = 0;
  pending_.push_back({kernel(), stages_, pass, 0});
  return Fault(flag);
}

void DeviceEngine::end_call() { pending_.back().last_stage = stages_; }

void DeviceEngine::settle() {
  static const std::string wait_label = "serrate::wait";
  space_.fence(wait_label);
  FailureSlot failure;
  if (signals_->failed != 0) {
    const FailureSlot cleared;
    copy_to_host(&failure, &state_->failure, sizeof failure);
    copy_from_host(&state_->failure, &cleared, sizeof cleared);
    signals_->failed = 0;
  }
  for (std::size_t k = 0; k < pending_.size(); ++k) {
    const PendingCall& call = pending_[k];
    const std::uint64_t last = call.host_failure.failed() ? call.host_stage : call.last_stage;
    const Check check =
        failure.stage != 0 && failure.stage <= last
            ? detail::fail(static_cast<Error>(failure.error), failure.identity, failure.attempt)
            : call.host_failure;
    note(conclude(call.kernel, check, signals_->faults[k] != 0));
  }
  pending_.clear();
}

DeviceEngine& as_device(EngineBase& engine) { return static_cast<DeviceEngine&>(engine); }

}  // namespace serrate::detail
