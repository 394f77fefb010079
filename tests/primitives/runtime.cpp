#include "runtime.hpp"

#include <Kokkos_Core.hpp>
#include <utility>

#include <serrate/kernels/engine/kokkos_engine.hpp>
#include <serrate/kernels/engine/kokkos_threads.hpp>

namespace serrate::detail::probes {
namespace {

namespace tools = Kokkos::Tools::Experimental;

Activity activity;

void note_launch(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  activity.launches.emplace_back(label);
}

void note_fence(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  activity.fences.emplace_back(label);
}

void note_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* /*label*/,
                     const void* /*address*/, std::uint64_t /*bytes*/) {
  ++activity.allocations;
}

void set_callbacks(decltype(&note_launch) on_launch, decltype(&note_fence) on_fence,
                   decltype(&note_allocation) on_allocation) {
  tools::set_begin_parallel_for_callback(on_launch);
  tools::set_begin_parallel_reduce_callback(on_launch);
  tools::set_begin_parallel_scan_callback(on_launch);
  tools::set_begin_fence_callback(on_fence);
  tools::set_allocate_data_callback(on_allocation);
}

}  // namespace

void initialize_kokkos(int& argc, char** argv) { Kokkos::initialize(argc, argv); }
void finalize_kokkos() { Kokkos::finalize(); }

bool has_cuda_forms() {
#ifdef KOKKOS_ENABLE_CUDA
  return true;
#else
  return false;
#endif
}

std::unique_ptr<Threads> kokkos_threads() {
  return std::make_unique<KokkosThreads<HostSpace>>(HostSpace());
}

std::unique_ptr<EngineBase> portable_engine() {
  return std::make_unique<KokkosEngine>(OnHost{HostSpace()});
}

std::unique_ptr<EngineBase> device_engine() {
  return std::make_unique<KokkosEngine>(DeviceSpace());
}

std::shared_ptr<void> device_memory(std::size_t bytes) {
  using Memory = DeviceSpace::memory_space;
  return {Kokkos::kokkos_malloc<Memory>("buffer", bytes), Kokkos::kokkos_free<Memory>};
}

void start_recording() { set_callbacks(note_launch, note_fence, note_allocation); }

Activity stop_recording() {
  set_callbacks(nullptr, nullptr, nullptr);
  return std::exchange(activity, {});
}

}  // namespace serrate::detail::probes
