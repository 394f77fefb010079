// serrate._host: kernels on NumPy arrays. It links neither Kokkos nor CUDA.
#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <utility>

#include "engines.hpp"
#include "host_places.hpp"
#include "pool.hpp"
#include "recording.hpp"
#include "recycling.hpp"
#include "runs.hpp"
#include "space.hpp"

namespace serrate::detail::python {
namespace {

/// A smaller call takes microseconds, and to win the GIL back can take milliseconds.
constexpr Index items_worth_the_gil = 8192;

/// The scratch that stays between calls, for all threads together.
constexpr std::size_t kept_scratch_bytes = std::size_t{512} << 20;

class HostSpace final : public Space {
 public:
  [[nodiscard]] const char* library() const override { return "NumPy"; }

  [[nodiscard]] std::optional<Array> array_of(nb::handle object) const override {
    return numpy_array(object);
  }

  Status run(const CheckedCall& call) override {
    if (use_reference_) return call.specialisation.run_reference(call.arguments);
    Lease lease = idle_.take(0);
    if (!lease.engine) lease.engine = std::make_unique<HostEngine>(&Pool::instance());
    std::optional<WithoutGil> released;
    if (call.items >= items_worth_the_gil) released.emplace();
    const Status status = call.run_on(*lease.engine);
    released.reset();
    idle_.give(std::move(lease));
    return status;
  }

  void lend_place(const PlaceRequest& request, const UsePlace& use) override {
    places_.lend(request, use);
  }

  [[nodiscard]] std::size_t scratch_bytes() override {
    return idle_.bytes() + places_.bytes() + recycled_bytes();
  }

  void release_scratch() override {
    idle_.clear();
    places_.clear();
    release_recycled();
  }

  void use_reference(bool use) { use_reference_ = use; }

 private:
  bool use_reference_ = false;
  IdleEngines idle_{kept_scratch_bytes};
  HostPlaces places_;
};

void bind(Module module) {
  auto* const space = new HostSpace;
  bind_kernels(module, *space);
  Module steps{module.object.def_submodule("steps")};
  bind_recording(steps);
  bind_runs(module, *space);
  module.def("set_recycling", set_recycling);
  module.def("threads", [] { return Pool::instance().count(); });
  module.def("use_reference", [space](bool use) { space->use_reference(use); });
  module.def("set_threads", [pool = &Pool::instance()](int count) { pool->set_count(count); });
  module.def("set_processors", Pool::set_processors);
}

}  // namespace
}  // namespace serrate::detail::python

// NOLINTBEGIN(performance-unnecessary-value-param): the macro declares the parameter
NB_MODULE(_host, module) { serrate::detail::python::bind({module}); }
// NOLINTEND(performance-unnecessary-value-param)
