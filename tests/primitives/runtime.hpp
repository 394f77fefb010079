// All that the tests need of Kokkos.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <serrate/kernels/engine/host_engine.hpp>

namespace serrate::detail::probes {

void initialize_kokkos(int& argc, char** argv);
void finalize_kokkos();

/// Whether the device has a tuned form beside the portable one.
bool has_cuda_forms();

std::unique_ptr<Threads> kokkos_threads();
std::unique_ptr<EngineBase> portable_engine();
std::unique_ptr<EngineBase> device_engine();
std::shared_ptr<void> device_memory(std::size_t bytes);

/// What Kokkos Tools saw.
struct Activity {
  std::vector<std::string> launches;
  std::vector<std::string> fences;
  Index allocations = 0;
};

void start_recording();
Activity stop_recording();

/// How often the process has asked for over-aligned memory, as host scratch is.
Index aligned_allocations();

}  // namespace serrate::detail::probes
