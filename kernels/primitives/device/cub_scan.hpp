// The scan tuned for CUDA: CUB's single pass, through iterators that call the kernel's functors.
#pragma once

#include <cstddef>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <iterator>
#include <type_traits>

#include <serrate/kernels/primitives/device/cuda.hpp>
#include <serrate/kernels/primitives/operators.hpp>

namespace serrate::detail {

/// What CUB needs of an iterator, whose item `i` is `access(i)`.
template <class State, class Access>
struct CallingIterator {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = State;
  using difference_type = Index;
  using pointer = void;
  using reference = typename Access::Reference;

  Access access;
  Index origin = 0;

  SERRATE_FUNCTION reference operator[](Index i) const { return access(origin + i); }
  SERRATE_FUNCTION reference operator*() const { return access(origin); }
  SERRATE_FUNCTION CallingIterator operator+(Index i) const { return {access, origin + i}; }
};

/// The scan has one item more than the input, for the total. Its value plays no part, so it repeats
/// the last rather than put a branch before every load.
template <class State, class Value>
struct Reading {
  using Reference = State;
  Value value;
  Index last;
  SERRATE_FUNCTION State operator()(Index i) const { return value(lesser(i, last)); }
};

template <class State, class Emit>
struct Emitting {
  struct Reference {
    const Emit& emit;
    Index i;
    SERRATE_FUNCTION void operator=(State before) const { emit(i, before); }
  };
  Emit emit;
  SERRATE_FUNCTION Reference operator()(Index i) const { return {emit, i}; }
};

template <class Operator>
struct Combining {
  using State = typename Operator::State;
  SERRATE_FUNCTION State operator()(State a, State b) const { return Operator::combine(a, b); }
};

/// Requires `count > 0`.
template <class Operator, class Value, class Emit>
void cub_scan(DeviceEngine& engine, Index count, const Value& value, const Emit& emit) {
  // CUB is tuned for the operators that it knows. Unsigned, its addition wraps as ours does.
  constexpr bool adds = std::is_same_v<Operator, Add>;
  using State = std::conditional_t<adds, std::uint64_t, typename Operator::State>;
  using Combine = std::conditional_t<adds, cuda::std::plus<>, Combining<Operator>>;
  using Read = Reading<typename Operator::State, Value>;
  using Write = Emitting<typename Operator::State, Emit>;
  const CallingIterator<State, Read> in{{value, count - 1}};
  const CallingIterator<State, Write> out{{emit}};
  launch_on_stream(engine, "scan", [&](cudaStream_t stream) {
    std::size_t bytes = 0;
    const auto run = [&](void* storage) {
      return cub::DeviceScan::ExclusiveScan(storage, bytes, in, out, Combine(),
                                            static_cast<State>(Operator::neutral()), count + 1,
                                            stream);
    };
    const cudaError_t sized = run(nullptr);
    if (sized != cudaSuccess) return sized;
    return run(engine.scratch<std::byte>(static_cast<Index>(bytes)).data());
  });
}

}  // namespace serrate::detail
