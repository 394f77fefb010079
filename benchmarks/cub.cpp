#include "cub.hpp"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace serrate::detail::benchmarks {
namespace {

using catalog::Arguments;
using catalog::Type;
using Bound = std::function<void()>;

void require(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

template <class T>
std::shared_ptr<T> device_array(std::size_t count) {
  T* items = nullptr;
  require(cudaMalloc(&items, (count + 1) * sizeof(T)));  // CUB takes null as a question.
  return {items, [](T* block) { cudaFree(block); }};
}

template <class T>
const T* input(const catalog::Argument& argument) {
  return static_cast<const T*>(argument.data);
}

template <class T>
T* spoilt_output(const catalog::Argument& argument) {
  require(cudaMemset(argument.data, 0xff, argument.size * sizeof(T)));
  return static_cast<T*>(argument.data);
}

/// Binds an algorithm that is given as `run(temporary, bytes)`.
template <class Run>
Bound with_temporary(const Run& run) {
  std::size_t bytes = 0;
  require(run(nullptr, bytes));
  return [run, bytes, temporary = device_array<char>(bytes)]() mutable {
    require(run(temporary.get(), bytes));
    require(cudaDeviceSynchronize());
  };
}

struct ListSize {
  const Index* starts;
  const Index* stops;
  Index lists;

  __host__ __device__ Index operator()(Index list) const {
    return list < lists ? stops[list] - starts[list] : 0;
  }
};

Bound compact_offsets(Arguments arguments) {
  Index* const offsets = spoilt_output<Index>(arguments[0]);
  const Index lists = arguments[3].integer;
  const auto sizes = thrust::make_transform_iterator(
      thrust::counting_iterator<Index>(0),
      ListSize{input<Index>(arguments[1]), input<Index>(arguments[2]), lists});
  return with_temporary([=](void* temporary, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(temporary, bytes, sizes, offsets, lists + 1);
  });
}

/// A benchmark's mask is valid when true.
Bound getitem_nextcarry(Arguments arguments) {
  Index* const carry = spoilt_output<Index>(arguments[0]);
  const auto* const mask = input<std::int8_t>(arguments[1]);
  const Index length = arguments[2].integer;
  const auto kept = device_array<Index>(1);
  return with_temporary([=](void* temporary, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(temporary, bytes, thrust::counting_iterator<Index>(0), mask,
                                      carry, kept.get(), length);
  });
}

template <class T>
Bound sum(Arguments arguments) {
  T* const sums = spoilt_output<T>(arguments[0]);
  const T* const items = input<T>(arguments[1]);
  const Index* const offsets = input<Index>(arguments[2]);
  const Index lists = arguments[3].integer;
  return with_temporary([=](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(temporary, bytes, items, sums, lists, offsets,
                                           offsets + 1);
  });
}

/// The inputs of both sorts. A benchmark sorts in ascending order, and its lists hold every item.
template <class T>
struct Lists {
  explicit Lists(Arguments arguments)
      : items(input<T>(arguments[1])),
        length(arguments[2].integer),
        offsets(input<Index>(arguments[3])),
        count(arguments[4].integer - 1) {}

  const T* items;
  Index length;
  const Index* offsets;
  Index count;
};

template <class T>
Bound sort(Arguments arguments) {
  T* const sorted = spoilt_output<T>(arguments[0]);
  const Lists<T> lists(arguments);
  return with_temporary([=](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::StableSortKeys(temporary, bytes, lists.items, sorted,
                                                    lists.length, lists.count, lists.offsets,
                                                    lists.offsets + 1);
  });
}

/// Each item's place in its list, which CUB is given, untimed, to carry along.
template <class T>
std::shared_ptr<Index> places_in(const Lists<T>& lists) {
  std::vector<Index> offsets(lists.count + 1);
  require(cudaMemcpy(offsets.data(), lists.offsets, offsets.size() * sizeof(Index),
                     cudaMemcpyDeviceToHost));
  std::vector<Index> places(lists.length);
  for (Index list = 0; list < lists.count; ++list) {
    std::iota(places.begin() + offsets[list], places.begin() + offsets[list + 1], Index{0});
  }
  const auto copy = device_array<Index>(places.size());
  require(
      cudaMemcpy(copy.get(), places.data(), places.size() * sizeof(Index), cudaMemcpyHostToDevice));
  return copy;
}

template <class T>
Bound argsort(Arguments arguments) {
  Index* const ranks = spoilt_output<Index>(arguments[0]);
  const Lists<T> lists(arguments);
  const auto places = places_in(lists);
  const auto sorted = device_array<T>(lists.length);
  return with_temporary([=](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::StableSortPairs(temporary, bytes, lists.items, sorted.get(),
                                                     places.get(), ranks, lists.length, lists.count,
                                                     lists.offsets, lists.offsets + 1);
  });
}

struct Algorithm {
  std::string_view kernel;
  std::vector<Type> buffers;
  Bound (*bind)(Arguments);
};

}  // namespace

Bound bind_cub(const catalog::Kernel& kernel, const catalog::Specialisation& specialisation,
               Arguments arguments) {
  constexpr Type index = Type::int64;
  const std::vector<Algorithm> algorithms = {
      {"ListArray_compact_offsets", {index, index, index}, compact_offsets},
      {"ByteMaskedArray_getitem_nextcarry", {index, Type::int8}, getitem_nextcarry},
      {"reduce_sum", {Type::float32, Type::float32, index}, sum<float>},
      {"reduce_sum", {Type::float64, Type::float64, index}, sum<double>},
      {"sort", {Type::float32, Type::float32, index}, sort<float>},
      {"sort", {Type::float64, Type::float64, index}, sort<double>},
      {"argsort", {index, Type::float32, index}, argsort<float>},
      {"argsort", {index, Type::float64, index}, argsort<double>},
  };
  std::vector<Type> buffers;
  for (const catalog::Parameter& parameter : specialisation.parameters) {
    if (parameter.role != catalog::Role::scalar) buffers.push_back(parameter.type);
  }
  for (const Algorithm& algorithm : algorithms) {
    if (algorithm.kernel == kernel.name && algorithm.buffers == buffers) {
      return algorithm.bind(arguments);
    }
  }
  return {};
}

}  // namespace serrate::detail::benchmarks
