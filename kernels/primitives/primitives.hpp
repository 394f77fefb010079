// The primitives, for a file of kernels; group.hpp has one more. Each header gives its contract, an
// example and its cost; docs/contributing/architecture.md shows how they fit together.
//
// Such a file is compiled twice: for a `HostEngine` by the host compiler, and with
// SERRATE_FOR_KOKKOS for a `KokkosEngine`. What holds for all the primitives:
//
// - They run over *sources*: a span, a `Window` (a stretch of one, checked once), or `Lists`, whose
//   elements are `ListBounds`. `Lists(offsets, count)` has `count` lists; see common/lists.hpp.
// - Functors capture by value, and run in any order or at once.
// - A functor that returns a `Check`, or `checked(value, check)`, can fail the call. The failure
//   that a sequential loop would meet first is reported, and such a functor may run again to find
//   the details. The rest of the kernel still runs, so it must be safe on bad input.
// - An access outside a span is a *fault*, and so is an output that is too short. The access is not
//   made, and the call fails with `Error::out_of_bounds` unless a check fails too.
// - `engine.scratch<T>(count)` gives memory that lasts until the kernel returns.
// - A primitive *blocks* if it waits for a GPU. None does unless its header says so.
#pragma once

#include <serrate/core/type_lists.hpp>
#include <serrate/kernels/primitives/common/atomics.hpp>
#include <serrate/kernels/primitives/for_each_item.hpp>
#include <serrate/kernels/primitives/map.hpp>
#include <serrate/kernels/primitives/partition.hpp>
#include <serrate/kernels/primitives/reduce.hpp>
#include <serrate/kernels/primitives/scan.hpp>
#include <serrate/kernels/primitives/segmented_reduce.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>
#include <serrate/kernels/primitives/select.hpp>

// A function with a SERRATE_LAMBDA must be static if two files compile it: nvcc copies a lambda
// through function pointers that it sets for each file, so a copy linked from another would crash.
#ifdef SERRATE_FOR_KOKKOS
#define SERRATE_ENGINE ::serrate::detail::KokkosEngine
#define SERRATE_LAMBDA KOKKOS_LAMBDA
#else
#define SERRATE_ENGINE ::serrate::detail::HostEngine
#define SERRATE_LAMBDA [=]
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): `kernel` names a template
#define SERRATE_INSTANTIATE(kernel, ...)                               \
  template decltype(kernel<SERRATE_ENGINE __VA_OPT__(, ) __VA_ARGS__>) \
      kernel<SERRATE_ENGINE __VA_OPT__(, ) __VA_ARGS__>;
// NOLINTEND(bugprone-macro-parentheses)

/// Compiles a kernel for this file's engine and for a list of core/type_lists.hpp.
#define SERRATE_COMPILE(kernel, TYPES) TYPES(SERRATE_INSTANTIATE, kernel)
