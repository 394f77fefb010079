#include <serrate/kernels/engine/kokkos_engine.hpp>

#include <cstring>
#include <exception>
#include <new>
#include <stdexcept>

#include <serrate/kernels/primitives/kokkos/launch.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <serrate/kernels/engine/capture.hpp>
#endif

namespace serrate::detail {
namespace {

using DeviceMemory = DeviceSpace::memory_space;

template <class Memory>
using Bytes = Kokkos::View<char*, Memory, Kokkos::MemoryUnmanaged>;

template <class Memory>
using ConstBytes = Kokkos::View<const char*, Memory, Kokkos::MemoryUnmanaged>;

struct Idle {
  template <class Team>
  SERRATE_FUNCTION void operator()(const Team& /*team*/) const {}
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
  const auto lock = lock_launches(space);
  Kokkos::parallel_for("serrate::reserve", policy.set_scratch_size(1, Kokkos::PerTeam(8)), Idle{});
}

/// Scratch and arrays come from Kokkos' default device, which an instance on another cannot reach.
void require_default_device([[maybe_unused]] const DeviceSpace& space) {
#ifdef KOKKOS_ENABLE_CUDA
  if (space.cuda_device() != DeviceSpace().cuda_device()) {
    throw std::invalid_argument("serrate: an instance must be on the GPU that Kokkos began with");
  }
#endif
}

}  // namespace

void* KokkosEngine::Memory::allocate(std::size_t bytes) const {
  const char* const label = "serrate::scratch";
  try {
    if (!is_device) return Kokkos::kokkos_malloc<Kokkos::HostSpace>(label, bytes);
    if (is_pinned) return Kokkos::kokkos_malloc<Kokkos::SharedHostPinnedSpace>(label, bytes);
    return Kokkos::kokkos_malloc<DeviceMemory>(label, bytes);
  } catch (const std::exception&) {
    throw std::bad_alloc();
  }
}

void KokkosEngine::Memory::operator()(void* block) const {
  if (!is_device) return Kokkos::kokkos_free<Kokkos::HostSpace>(block);
  space.fence("serrate::free");
  if (is_pinned) return Kokkos::kokkos_free<Kokkos::SharedHostPinnedSpace>(block);
  Kokkos::kokkos_free<DeviceMemory>(block);
}

KokkosEngine::KokkosEngine(const DeviceSpace& space) : KokkosEngine({space, true}, HostSpace()) {}

KokkosEngine::KokkosEngine(const OnHost& host)
    : KokkosEngine({DeviceSpace(), false}, host.instance) {}

KokkosEngine::KokkosEngine(const Memory& memory, HostSpace host_space)
    : EngineBase([memory](std::size_t bytes) { return memory.allocate(bytes); }, memory),
      memory_(memory),
      host_space_(std::move(host_space)),
      state_(nullptr, memory),
      signals_(nullptr, Memory{memory.space, memory.is_device, /*is_pinned=*/true}),
      tile_states_(nullptr, memory),
      concurrency_(is_for_device() ? space().concurrency() : host_space_.concurrency()) {
  require_default_device(space());
  refuse_capture();
  state_.reset(static_cast<State*>(memory_.allocate(sizeof(State))));
  signals_.reset(new (signals_.get_deleter().allocate(sizeof(Signals))) Signals);
  pending_.reserve(most_pending);
  if (is_for_device()) reserve_team_scratch(space());
#ifdef SERRATE_CUDA_FORMS
  if (is_for_device()) {
    tile_states_.reset(static_cast<char*>(memory_.allocate(tile_state_bytes)));
    Kokkos::deep_copy(space(), Bytes<DeviceMemory>(tile_states_.get(), tile_state_bytes), 0);
  }
#endif
  const State initial;
  copy_from_host(state_.get(), &initial, sizeof initial);
}

KokkosEngine::~KokkosEngine() = default;

void KokkosEngine::refuse_capture() const {
#ifdef KOKKOS_ENABLE_CUDA
  if (is_for_device()) refuse_capture_of(space().cuda_stream());
#endif
}

void KokkosEngine::fence(const std::string& label) const {
  is_for_device() ? space().fence(label) : host_space_.fence(label);
}

void KokkosEngine::fail(Error error, Index identity, Index attempt) {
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

void KokkosEngine::copy_from_host(void* to, const void* from, std::size_t bytes) {
  const ConstBytes<Kokkos::HostSpace> source(static_cast<const char*>(from), bytes);
  auto* const target = static_cast<char*>(to);
  if (is_for_device()) {
    Kokkos::deep_copy(space(), Bytes<DeviceMemory>(target, bytes), source);
  } else {
    Kokkos::deep_copy(host_space_, Bytes<Kokkos::HostSpace>(target, bytes), source);
  }
  fence("serrate::copy_from_host");
}

void KokkosEngine::copy_to_host(void* to, const void* from, std::size_t bytes) {
  if (!is_for_device()) return copy_from_host(to, from, bytes);
  Kokkos::deep_copy(space(), Bytes<Kokkos::HostSpace>(static_cast<char*>(to), bytes),
                    ConstBytes<DeviceMemory>(static_cast<const char*>(from), bytes));
  fence("serrate::copy_to_host");
}

// A launch follows the one before it some 6 µs sooner than a copy does.
void KokkosEngine::read_item(void* to, const void* from, std::size_t bytes) {
  launch_workers(*this, "read", static_cast<Index>(bytes),
                 CopyByte{signals_->item, static_cast<const char*>(from)});
  fence("serrate::read");
  std::memcpy(to, signals_->item, bytes);
}

Fault KokkosEngine::begin_call() {
  if (pending_.size() == most_pending) settle();
  int* const flag = &signals_->faults[pending_.size()];
  *flag = 0;
  pending_.push_back({kernel(), stages_, pass, 0});
  return Fault(flag);
}

void KokkosEngine::end_call() {
  pending_.back().last_stage = stages_;
  if (!is_for_device()) settle();
}

void KokkosEngine::settle() {
  static const std::string wait_label = "serrate::wait";
  fence(wait_label);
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

KokkosEngine& as_kokkos(EngineBase& engine) { return static_cast<KokkosEngine&>(engine); }

}  // namespace serrate::detail
