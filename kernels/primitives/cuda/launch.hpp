// What the forms tuned for CUDA need beyond Kokkos: plain launches, and warps.
#pragma once

#include <Kokkos_Core.hpp>
#include <cub/util_ptx.cuh>
#include <stdexcept>

#include <serrate/kernels/engine/kokkos_engine.hpp>

namespace serrate::detail {

inline constexpr unsigned all_lanes = 0xffffffffU;

/// Runs `enqueue(stream)`, which returns a CUDA status, so that Kokkos Tools see it as a launch.
template <class Enqueue>
void launch_on_stream(KokkosEngine& engine, const char* phase, const Enqueue& enqueue) {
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
__global__ void __launch_bounds__(block_threads, resident) run_block(const Functor functor) {
  functor.block(static_cast<int>(threadIdx.x), Index{blockIdx.x});
}

/// Runs `functor.block(thread, number)` in blocks of `block_threads` threads.
template <class Functor>
void launch_blocks(KokkosEngine& engine, const char* phase, Index blocks, const Functor& functor,
                   std::size_t shared_bytes = 0) {
  launch_on_stream(engine, phase, [&](cudaStream_t stream) {
    void* arguments[] = {const_cast<Functor*>(&functor)};
    return cudaLaunchKernel(reinterpret_cast<const void*>(&run_block<Functor>),
                            dim3(static_cast<unsigned>(blocks)), dim3(block_threads), arguments,
                            shared_bytes, stream);
  });
}

/// How many of a functor's blocks the device runs at once.
template <class Functor>
Index concurrent_blocks(KokkosEngine& engine) {
  static const int each = [] {
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, run_block<Functor>, block_threads, 0);
    return greater(blocks, 1);
  }();
  return Index{each} * engine.space().cuda_device_prop().multiProcessorCount;
}

/// The value that lane `source` of the warp holds.
template <class T>
__device__ inline T from_lane(const T& value, int source) {
  return cub::ShuffleIndex<warp_size>(value, source, all_lanes);
}

/// Combines the states of a warp's lanes by halves, which is not the order of `cub::WarpReduce`.
template <class Operator, class State>
__device__ inline State warp_total(const Operator& operation, State state, int lane) {
#pragma unroll
  for (int half = warp_size / 2; half > 0; half /= 2) {
    state = operation.combine(state, from_lane(state, lane ^ half));
  }
  return state;
}

/// An operator as CUB takes it.
template <class Operator>
struct Combine {
  using State = typename Operator::State;

  __device__ State operator()(const State& a, const State& b) const {
    return Operator::combine(a, b);
  }
};

}  // namespace serrate::detail
