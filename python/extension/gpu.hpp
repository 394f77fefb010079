// The part of the CUDA module that nvcc compiles. It knows nothing of Python.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/engine.hpp>

namespace serrate::detail::python {

/// The calling thread's CUDA device. Throws std::runtime_error if there is none.
int current_gpu();

/// An engine on a stream of the current device. The first call initialises Kokkos on that device,
/// and a call on any other throws std::runtime_error. One thread may call it at a time.
EngineBase* new_gpu_engine(std::uintptr_t stream);

}  // namespace serrate::detail::python
