// All that the harness needs of Kokkos, behind declarations that do not include it.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <serrate/kernels/primitives/host/engine.hpp>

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

std::unique_ptr<Threads> make_threads();
std::unique_ptr<EngineBase> make_device_engine();

/// Memory of the device space. `device_allocate` throws std::bad_alloc.
void* device_allocate(std::size_t bytes);
void device_free(void* block);

/// Host memory that the device reads directly.
void* pinned_allocate(std::size_t bytes);
void pinned_free(void* block);

/// These run on the instance of a device engine, and wait.
void device_fill(EngineBase& engine, void* to, unsigned char byte, std::size_t bytes);
void device_copy(EngineBase& engine, void* to, const void* from, std::size_t bytes);

/// The versions of Kokkos and CUDA, the threads and the GPU.
std::vector<std::pair<std::string, std::string>> describe();

}  // namespace serrate::detail::harness::backend
