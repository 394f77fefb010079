#pragma once

#include <Kokkos_Core.hpp>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <type_traits>

#include <serrate/arrays/detail/runtime.hpp>
#include <serrate/kernels/engine/host_engine.hpp>
#include <serrate/kernels/engine/instance_state.hpp>
#include <serrate/kernels/engine/kokkos_engine.hpp>

namespace serrate {
namespace detail::arrays {

/// Without a GPU, the tests run the device's forms on the default space.
template <class Space>
#ifdef SERRATE_FOR_KOKKOS
inline constexpr bool uses_device_engine = std::is_same_v<Space, DeviceSpace>;
#else
inline constexpr bool uses_device_engine = !is_host_space<Space>;
#endif

template <class Space>
using EngineOf = std::conditional_t<uses_device_engine<Space>, KokkosEngine, HostEngine>;

template <class Space>
struct RuntimeOn : Runtime {
  using Memory = typename Space::memory_space;

  explicit RuntimeOn(const Space& space) : state(space) {
    if constexpr (uses_device_engine<Space>) {
      state.engine = std::make_unique<KokkosEngine>(space);
    } else {
      state.engine = std::make_unique<HostEngine>(state.threads.get());
    }
    engine = state.engine.get();
    pool = std::make_shared<Pool>(allocate, deallocate);
    if constexpr (!is_host_space<Space>) describe_gpu();
  }

  static void* allocate(std::size_t bytes) {
    return Kokkos::kokkos_malloc<Memory>("serrate::array", bytes);
  }

  /// The block of an array that outlives Kokkos is left to the system.
  static void deallocate(void* block) {
    if (!Kokkos::is_finalized()) Kokkos::kokkos_free<Memory>(block);
  }

  void describe_gpu() {
#if defined(KOKKOS_ENABLE_CUDA)
    device = {Device::cuda, state.instance->cuda_device()};
    wait_for = wait_for_cuda;
#else
    device = {Device::other, Kokkos::device_id()};
#endif
  }

#if defined(KOKKOS_ENABLE_CUDA)
  static void wait_for_cuda(void* event) {
    const cudaError_t status = cudaEventSynchronize(*static_cast<cudaEvent_t*>(event));
    if (status != cudaSuccess) throw ArrayError("from_arrow", cudaGetErrorString(status));
  }
#endif

  InstanceState<Space> state;
  AtFinalize drop{[this] {
    engine = nullptr;
    pool->release();
  }};
};

struct Inside;

}  // namespace detail::arrays

/// Where arrays live and their operations run: an execution space instance, and memory that is
/// reused. Copies are the same workspace, which lasts as long as any of them or of its arrays.
/// Threads may share one, and then take turns.
template <class Space = Kokkos::DefaultExecutionSpace>
class Workspace {
  static_assert(Kokkos::is_execution_space_v<Space>, "a Workspace takes a Kokkos execution space");
  using Runtime = detail::arrays::RuntimeOn<Space>;

 public:
  /// The workspace of the default instance. Throws std::logic_error unless Kokkos is initialised.
  Workspace() {
    if (!Kokkos::is_initialized()) {
      throw std::logic_error("serrate: call Kokkos::initialize before making an array");
    }
    static std::mutex mutex;
    static std::weak_ptr<Runtime> shared;
    const std::lock_guard lock(mutex);
    runtime_ = shared.lock();
    if (!runtime_) shared = runtime_ = std::make_shared<Runtime>(Space());
  }

  /// A new workspace on your own instance.
  explicit Workspace(const Space& instance) : runtime_(std::make_shared<Runtime>(instance)) {}

  [[nodiscard]] const Space& instance() const {
    runtime_->require_kokkos();
    return *runtime_->state.instance;
  }

  /// Frees the memory that is kept for reuse.
  void release_memory() const {
    const detail::arrays::ArrayCall call(*runtime_, "release_memory");
    runtime_->pool->release();
    call.engine().arena().release();
  }

  /// The most memory that it has had at once: arrays, memory kept for reuse, and scratch.
  [[nodiscard]] std::size_t peak_bytes() const {
    const std::lock_guard lock(runtime_->mutex);
    runtime_->require_kokkos();
    return runtime_->pool->peak() + runtime_->engine->arena().peak();
  }

 private:
  friend detail::arrays::Inside;

  std::shared_ptr<Runtime> runtime_;
};

}  // namespace serrate
