#pragma once

#include <Kokkos_Core.hpp>
#include <string>

#include <serrate/kernels/engine/host_engine.hpp>

namespace serrate::detail {

/// The threads of an instance of a Kokkos host space.
template <class Space>
class KokkosThreads final : public Threads {
 public:
  explicit KokkosThreads(const Space& instance) : instance_(instance) {}

  [[nodiscard]] int count() const override { return instance_.concurrency(); }

  void run(const std::string& label, int workers, Job job) override {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(instance_, 0, workers), job);
    instance_.fence(label);
  }

 private:
  Space instance_;
};

}  // namespace serrate::detail
