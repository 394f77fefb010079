#pragma once

#include <Kokkos_Core.hpp>
#include <memory>

#include <serrate/kernels/engine/at_finalize.hpp>
#include <serrate/kernels/engine/kokkos_threads.hpp>

namespace serrate::detail {

template <class Space>
inline constexpr bool is_host_space =
    Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

/// All that a context or a workspace holds of Kokkos. It is empty once Kokkos is finalised.
template <class Space>
struct InstanceState {
  explicit InstanceState(const Space& space) : instance(std::make_unique<Space>(space)) {
    if constexpr (is_host_space<Space>) threads = std::make_unique<KokkosThreads<Space>>(space);
  }

  std::unique_ptr<Space> instance;
  std::unique_ptr<Threads> threads;  ///< Null on a GPU.
  std::unique_ptr<EngineBase> engine;

 private:
  AtFinalize drop_{[this] {
    engine.reset();
    threads.reset();
    instance.reset();
  }};
};

}  // namespace serrate::detail
