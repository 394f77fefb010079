// The part of the CUDA module that nvcc compiles. It knows nothing of Python.
#pragma once

#include <cstdint>

#include <serrate/kernels/engine/engine.hpp>

namespace serrate::detail::python {

/// The calling thread's CUDA device. Throws std::runtime_error if there is none.
int current_gpu();

/// The least compute capability that the kernels run on: 90 for 9.0. Needs no GPU.
int built_capability();

/// That of the current device. Throws std::runtime_error if there is none. Unlike Kokkos, which
/// aborts on a GPU that does not suit it, it can be tried.
int gpu_capability();

/// Throws std::runtime_error if the driver can neither load machine code for the current device nor
/// compile any from PTX.
void load_code();

/// Throws std::logic_error if that stream is being captured in a CUDA graph. Needs no Kokkos.
void require_uncaptured(std::uintptr_t stream);

/// The first call initialises Kokkos on the current device, and a call on any other throws
/// std::runtime_error. One thread may call it at a time.
void require_first_gpu();

/// An engine on a stream of that device, which the caller owns.
EngineBase* new_gpu_engine(std::uintptr_t stream);

}  // namespace serrate::detail::python
