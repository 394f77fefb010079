// All that the harness needs of Kokkos, behind declarations that do not include it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <serrate/kernels/engine/host_engine.hpp>

namespace serrate::detail::harness::backend {

/// With 0 threads, Kokkos decides.
void initialize(int threads);
void finalize();
bool is_initialized();

/// The names of the host space, if it has threads, and of the space that runs the device kernels,
/// if the build has them; else empty.
std::string threaded_space_name();
std::string device_space_name();
bool has_gpu();

std::unique_ptr<Threads> make_threads(bool own_instance);
std::unique_ptr<EngineBase> make_device_engine(bool own_instance);
std::unique_ptr<EngineBase> make_portable_host_engine(bool own_instance);

/// Memory of the device space. `device_allocate` throws std::bad_alloc.
void* device_allocate(std::size_t bytes);
void device_free(void* block);

/// Host memory that the device reads directly.
void* pinned_allocate(std::size_t bytes);
void pinned_free(void* block);

/// These run on the instance of a device engine, and wait.
void device_fill(EngineBase& engine, void* to, unsigned char byte, std::size_t bytes);
void device_copy(EngineBase& engine, void* to, const void* from, std::size_t bytes);

/// What Kokkos Tools saw.
struct Activity {
  struct Event {
    std::string label;
    std::uint32_t instance;  ///< A fence of all instances has the number of none.
  };

  std::vector<Event> launches;
  std::vector<Event> fences;
  std::vector<std::string> allocations;
};

/// Runs `work` in view of Kokkos Tools. No other thread may use Kokkos meanwhile.
Activity observe(const std::function<void()>& work);

/// The number by which Kokkos Tools know the engine's instance. All instances of a host space have
/// the same.
std::uint32_t instance_number(EngineBase& engine);

/// The versions of Kokkos and CUDA, the threads and the GPU.
std::vector<std::pair<std::string, std::string>> describe();

}  // namespace serrate::detail::harness::backend
