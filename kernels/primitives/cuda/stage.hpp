// A warp's copy of a stretch of items in shared memory. The copy is asynchronous and 16 bytes wide,
// so all of it is in flight at once, whatever the size of an item.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <serrate/kernels/primitives/common/bytes.hpp>
#include <serrate/kernels/primitives/cuda/launch.hpp>

namespace serrate::detail {

template <class Item>
struct Stage {
  static constexpr int vector_items = vector_bytes / sizeof(Item);
  static_assert(vector_bytes % sizeof(Item) == 0);

  Vector* vectors;

  static bool suits(In<Item> items) { return vector_skew(items.data()) % sizeof(Item) == 0; }

  /// The last position up to `position` at which a stretch can begin. It may be negative.
  __device__ static Index aligned(In<Item> items, Index position) {
    return position - vector_skew(items.data() + position) / int{sizeof(Item)};
  }

  __device__ const Item* data() const { return reinterpret_cast<const Item*>(vectors); }

  /// The vector that begins at item `k`.
  __device__ Vector vector_from(int k) const { return load_as<Vector>(data() + k); }

  /// Copies `count` items from the aligned position `first` on. A whole warp calls it.
  __device__ void fill(In<Item> items, Index first, int count, int lane) const {
    Item* const to = reinterpret_cast<Item*>(vectors);
    const Item* const from = items.data() + first;
    __syncwarp();
    if (first >= 0 && first + count + vector_items <= items.size()) {
#pragma unroll 2
      for (int k = lane * vector_items; k < count; k += warp_size * vector_items) {
        __pipeline_memcpy_async(to + k, from + k, vector_bytes);
      }
      __pipeline_commit();
      __pipeline_wait_prior(0);
    } else {
#pragma unroll 4
      for (int k = lane; k < count; k += warp_size) {
        if (first + k >= 0) to[k] = load(from + k);
      }
    }
    __syncwarp();
  }
};

}  // namespace serrate::detail
