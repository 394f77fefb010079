// The radix sort of ../kokkos/group.cpp, as CUB does it.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include <serrate/kernels/primitives/cuda/launch.hpp>

namespace serrate::detail {

template <class Load>
void radix_sort_with_cub(KokkosEngine& engine, In<std::uint32_t> keys, int bits, const Load* loads,
                         std::uint32_t* sorted_keys, Load* sorted_loads) {
  std::size_t bytes = 0;
  void* room = nullptr;
  const auto sort = [&](cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(room, bytes, keys.data(), sorted_keys, loads,
                                           sorted_loads, keys.size(), 0, bits, stream);
  };
  launch_on_stream(engine, "measure", sort);
  room = engine.scratch<char>(static_cast<Index>(bytes)).data();
  launch_on_stream(engine, "radix", sort);
}

}  // namespace serrate::detail
