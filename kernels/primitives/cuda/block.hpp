// The block of ../kokkos/block.hpp as a plain CUDA block, with CUB's scan.
#pragma once

#include <cub/block/block_scan.cuh>

#include <serrate/kernels/primitives/cuda/look_back.hpp>

namespace serrate::detail {

template <class T>
class PerThread;

/// Its members are compiled for the host too, as the tiles that call them are, but never run there.
template <class Chain, class State = typename Chain::State>
struct CudaBlock {
  const LookBack<Chain>& look_back;
  Index tile;
  int thread;

  template <class Body>
  SERRATE_FUNCTION void each(const Body& body) const {
    body(thread);
  }

  template <class Body>
  SERRATE_FUNCTION void step(const Body& body) const {
    body(thread);
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }

  template <class Body>
  SERRATE_FUNCTION bool any(const Body& body) const {
    int found = body(thread);
#ifdef __CUDA_ARCH__
    found = __syncthreads_or(found);
#endif
    return found != 0;
  }

  /// Two scans of one type must have a step between them, since they share their storage.
  template <class Operator, class T>
  SERRATE_FUNCTION T scan(Operator /*operation*/, [[maybe_unused]] PerThread<T>& values) const {
    T total = Operator::neutral();
#ifdef __CUDA_ARCH__
    using Scan = cub::BlockScan<T, block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage storage;
    Scan(storage).ExclusiveScan(values[thread], values[thread], Operator::neutral(),
                                Combine<Operator>{}, total);
#endif
    return total;
  }

  SERRATE_FUNCTION bool publish([[maybe_unused]] State total) const {
#ifdef __CUDA_ARCH__
    if (thread == 0) look_back.publish(tile, total);
#endif
    return true;
  }

  SERRATE_FUNCTION State prefix(State total) const {
#ifdef __CUDA_ARCH__
    __shared__ State shared;
    if (thread < warp_size) {
      const State earlier = look_back.prefix(tile, total, thread);
      if (thread == 0) shared = earlier;
    }
    __syncthreads();
    total = shared;
#endif
    return total;
  }
};

template <class Chain, class Tile>
struct OnBlocks {
  static constexpr int resident_blocks = least_resident_blocks<Tile>();

  Tile tile;
  LookBack<Chain> look_back = {};

  __device__ void block(int thread, Index number) const {
    __shared__ typename Tile::Storage storage;
    tile.run(CudaBlock<Chain>{look_back, number, thread}, storage, number);
  }
};

template <class Chain, class Tile>
void launch_blocks_chained(KokkosEngine& engine, const char* phase, Index tiles, const Tile& tile) {
  launch_blocks(engine, phase, tiles, OnBlocks<Chain, Tile>{tile, {engine, tiles}});
}

}  // namespace serrate::detail
