#pragma once

#include <Kokkos_Core.hpp>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <type_traits>

#include <serrate/arrays/detail/runtime.hpp>
#include <serrate/kernels/engine/host_engine.hpp>
#include <serrate/kernels/engine/kokkos_engine.hpp>
#include <serrate/kernels/engine/kokkos_threads.hpp>

namespace serrate {
namespace detail::arrays {

template <class Space>
inline constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

/// Without a GPU, the tests run the device's forms on the default space.
template <class Space>
#ifdef SERRATE_FOR_KOKKOS
inline constexpr bool uses_device_engine = std::is_same_v<Space, DeviceSpace>;
#else
inline constexpr bool uses_device_engine = !on_host<Space>;
#endif

template <class Space>
using EngineOf = std::conditional_t<uses_device_engine<Space>, KokkosEngine, HostEngine>;

template <class Space>
struct RuntimeOn : Runtime {
  using Memory = typename Space::memory_space;

  explicit RuntimeOn(const Space& space) : instance(space), threads(space) {
    if constexpr (uses_device_engine<Space>) {
      own_engine = std::make_unique<KokkosEngine>(space);
    } else {
      own_engine = std::make_unique<HostEngine>(&threads);
    }
    engine = own_engine.get();
    pool = std::make_shared<Pool>(allocate, deallocate);
    if constexpr (!on_host<Space>) describe_gpu();
  }

  static void* allocate(std::size_t bytes) {
    return Kokkos::kokkos_malloc<Memory>("serrate::array", bytes);
  }

  static void deallocate(void* block) { Kokkos::kokkos_free<Memory>(block); }

  void describe_gpu() {
#if defined(KOKKOS_ENABLE_CUDA)
    device = {Device::cuda, instance.cuda_device()};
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

  Space instance;
  std::conditional_t<uses_device_engine<Space>, Space, KokkosThreads<Space>> threads;
  std::unique_ptr<EngineBase> own_engine;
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

  [[nodiscard]] const Space& instance() const { return runtime_->instance; }

  /// Frees the memory that is kept for reuse.
  void release_memory() const {
    const std::lock_guard lock(runtime_->mutex);
    runtime_->engine->refuse_capture();
    runtime_->pool->release();
    runtime_->engine->arena().release();
  }

  /// The most memory that it has had at once: arrays, memory kept for reuse, and scratch.
  [[nodiscard]] std::size_t peak_bytes() const {
    const std::lock_guard lock(runtime_->mutex);
    return runtime_->pool->peak() + runtime_->engine->arena().peak();
  }

 private:
  friend detail::arrays::Inside;

  std::shared_ptr<Runtime> runtime_;
};

}  // namespace serrate
