#include "gpu.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

#include <serrate/kernels/engine/capture.hpp>
#include <serrate/kernels/engine/kokkos_engine.hpp>

namespace serrate::detail::python {
namespace {

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA says: ") + cudaGetErrorString(error));
}

cudaStream_t as_stream(std::uintptr_t handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CuPy gives the handle as an integer
  return reinterpret_cast<cudaStream_t>(handle);
}

__global__ void do_nothing() {}

// Kokkos is never finalised: that hangs a forked child, and breaks a kernel in a daemon
// thread. Its statics complain of this on std::cerr as they are destroyed, which happens between
// these two handlers.
int start_kokkos(int device) {
  check(cudaSetDevice(device));  // Kokkos would abort on a device that is busy or full.
  std::atexit([] { std::cerr.clear(); });
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_device_id(device).set_disable_warnings(true));
  std::atexit([] { std::cerr.setstate(std::ios::failbit); });
  return device;
}

}  // namespace

int current_gpu() {
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

int built_capability() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

int gpu_capability() {
  const int device = current_gpu();
  int major = 0;
  int minor = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
  return 10 * major + minor;
}

void load_code() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, do_nothing));
}

void require_uncaptured(std::uintptr_t stream) { refuse_capture_of(as_stream(stream)); }

void require_first_gpu() {
  const int device = current_gpu();
  static const int first_device = start_kokkos(device);
  if (device != first_device) {
    throw std::runtime_error("Serrate uses one GPU in a process: it began on " +
                             std::to_string(first_device) + ", and the current device is " +
                             std::to_string(device));
  }
}

EngineBase* new_gpu_engine(std::uintptr_t stream) {
  check(cudaSetDevice(current_gpu()));  // Gives a new thread the context that Kokkos asks for.
  return new KokkosEngine(Kokkos::Cuda(as_stream(stream)));
}

}  // namespace serrate::detail::python
