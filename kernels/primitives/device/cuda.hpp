// What the forms tuned for CUDA need beyond Kokkos: plain launches and warp intrinsics.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>

#include <serrate/kernels/primitives/device/engine.hpp>

namespace serrate::detail {

inline constexpr unsigned all_lanes = 0xffffffffU;

/// Runs `enqueue(stream)`, which returns a CUDA status, so that Kokkos Tools see it as a launch.
template <class Enqueue>
void launch_on_stream(DeviceEngine& engine, const char* phase, const Enqueue& enqueue) {
  const bool profiled = Kokkos::Tools::profileLibraryLoaded();
  std::uint64_t launch = 0;
  if (profiled) {
    const std::uint32_t device = Kokkos::Tools::Experimental::device_id(engine.space());
    Kokkos::Tools::beginParallelFor(engine.label(phase), device, &launch);
  }
  cudaError_t status = cudaSetDevice(engine.space().cuda_device());
  if (status == cudaSuccess) status = enqueue(engine.space().cuda_stream());
  if (profiled) Kokkos::Tools::endParallelFor(launch);
  if (status != cudaSuccess) {
    throw std::runtime_error(engine.label(phase) + ": " + cudaGetErrorString(status));
  }
}

/// A functor may say how many of its blocks must fit a multiprocessor, which limits its registers.
template <class Functor>
constexpr int least_resident_blocks() {
  if constexpr (requires { Functor::resident_blocks; }) {
    return Functor::resident_blocks;
  } else {
    return 0;
  }
}

template <class Functor, int resident = least_resident_blocks<Functor>()>
__global__ void __launch_bounds__(team_threads, resident) run_block(const Functor functor) {
  functor.block(static_cast<int>(threadIdx.x), Index{blockIdx.x});
}

/// Runs `functor.block(lane, block)` in blocks of `team_threads` threads.
template <class Functor>
void launch_blocks(DeviceEngine& engine, const char* phase, Index blocks, const Functor& functor,
                   std::size_t shared_bytes = 0) {
  launch_on_stream(engine, phase, [&](cudaStream_t stream) {
    void* arguments[] = {const_cast<Functor*>(&functor)};
    return cudaLaunchKernel(reinterpret_cast<const void*>(&run_block<Functor>),
                            dim3(static_cast<unsigned>(blocks)), dim3(team_threads), arguments,
                            shared_bytes, stream);
  });
}

/// How many of a functor's blocks the device runs at once.
template <class Functor>
Index concurrent_blocks(DeviceEngine& engine) {
  static const int each = [] {
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, run_block<Functor>, team_threads, 0);
    return greater(blocks, 1);
  }();
  return Index{each} * engine.space().cuda_device_prop().multiProcessorCount;
}

/// The value that lane `source` of the warp holds.
template <class T>
__device__ inline T from_lane(const T& value, int source) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = __shfl_sync(all_lanes, word, source);
  T result;
  memcpy(&result, words, sizeof(T));
  return result;
}

/// Combines the states of a warp's lanes by halves.
template <class Operator, class State>
__device__ inline State warp_total(const Operator& operation, State state, int lane) {
#pragma unroll
  for (int half = warp_lanes / 2; half > 0; half /= 2) {
    state = operation.combine(state, from_lane(state, lane ^ half));
  }
  return state;
}

}  // namespace serrate::detail
