// A CUDA warp's copy of a stretch of items in shared memory. The copy is asynchronous and 16 bytes
// wide, so all of it is in flight at once, whatever the size of an item.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include <serrate/kernels/primitives/device/cuda.hpp>
#include <serrate/kernels/primitives/device/packet.hpp>

namespace serrate::detail {

template <class Item>
struct Stage {
  static constexpr int quad_items = sizeof(uint4) / sizeof(Item);

  uint4* quads;

  static bool suits(In<Item> items) {
    static_assert(sizeof(uint4) % sizeof(Item) == 0);
    return reinterpret_cast<std::uintptr_t>(items.data()) % sizeof(Item) == 0;
  }

  /// The last position up to `position` at which a stretch can begin. It may be negative.
  __device__ static Index aligned(In<Item> items, Index position) {
    const auto address = reinterpret_cast<std::uintptr_t>(items.data() + position);
    return position - static_cast<int>(address % sizeof(uint4) / sizeof(Item));
  }

  __device__ const Item* data() const { return reinterpret_cast<const Item*>(quads); }

  /// The packet that begins at item `k`, a multiple of its size.
  __device__ Packet<Item> packet(int k) const {
    Packet<Item> items;
    memcpy(&items, __builtin_assume_aligned(data() + k, sizeof items), sizeof items);
    return items;
  }

  /// Copies `count` items from the aligned position `first` on. A whole warp calls it.
  __device__ void fill(In<Item> items, Index first, int count, int lane) const {
    Item* const to = reinterpret_cast<Item*>(quads);
    const Item* const from = items.data() + first;
    __syncwarp();
    if (first >= 0 && first + count + quad_items <= items.size()) {
#pragma unroll 2
      for (int k = lane * quad_items; k < count; k += warp_lanes * quad_items) {
        __pipeline_memcpy_async(to + k, from + k, sizeof(uint4));
      }
      __pipeline_commit();
      __pipeline_wait_prior(0);
    } else {
#pragma unroll 4
      for (int k = lane; k < count; k += warp_lanes) {
        if (first + k >= 0) to[k] = load(from + k);
      }
    }
    __syncwarp();
  }
};

}  // namespace serrate::detail
