// serrate._cuda: kernels on CuPy arrays. It cannot load without NVIDIA's driver.
#include <nanobind/nanobind.h>

#include <cstdint>
#include <utility>

#include <serrate/plans/graph.hpp>

#include "engines.hpp"
#include "gpu.hpp"
#include "runs.hpp"
#include "space.hpp"

namespace serrate::detail::python {
namespace {

/// The scratch that stays between calls, for all streams and threads together.
constexpr std::size_t kept_scratch_bytes = std::size_t{2} << 30;

class CudaSpace final : public Space {
 public:
  [[nodiscard]] const char* library() const override { return "CuPy"; }

  [[nodiscard]] std::optional<Array> array_of(nb::handle object) const override {
    return cupy_array(object, current_gpu());
  }

  // Every call waits for the GPU, so each releases the GIL.
  Status run(const CheckedCall& call) override {
    Lease lease = take_engine();
    const Status status = run_without_gil(call, *lease.engine);
    give_back(std::move(lease));
    return status;
  }

  // An engine whose plan has failed is dropped, with the errors that it still holds.
  void lend_place(const PlaceRequest& request, const UsePlace& use) override {
    Lease lease = take_engine();
    lease.engine->tuning() = {};
    lease.engine->set_deferred(true);
    plans::Place place = plans::whole_column_place(*lease.engine, request.allocate,
                                                   chains::run_chain, request.input_bytes);
    use(place);
    lease.engine->set_deferred(false);
    give_back(std::move(lease));
  }

  [[nodiscard]] std::size_t scratch_bytes() override { return idle_.bytes(); }
  void release_scratch() override { idle_.clear(); }

  void follow_streams(nb::object current_stream) { current_stream_ = std::move(current_stream); }

 private:
  /// One for the current stream.
  Lease take_engine() {
    const auto current = nb::cast<nb::tuple>(current_stream_());
    const auto stream = nb::cast<std::uintptr_t>(current[0]);
    // First, since starting Kokkos, or making or dropping an engine, would spoil the capture.
    require_uncaptured(stream);
    require_first_gpu();
    Lease lease = idle_.take(stream);
    if (!lease.engine) {
      lease.owner = current[1];
      lease.engine.reset(new_gpu_engine(lease.stream));
    }
    return lease;
  }

  /// An engine uses its stream to the end, so it cannot stay on one that another may close.
  void give_back(Lease lease) {
    if (!lease.owner.is_none()) idle_.give(std::move(lease));
  }

  static Status run_without_gil(const CheckedCall& call, EngineBase& engine) {
    const WithoutGil released;
    return call.run_on(engine);
  }

  nb::object current_stream_ = nb::none();
  IdleEngines idle_{kept_scratch_bytes};
};

void bind(Module module) {
  auto* const space = new CudaSpace;
  bind_kernels(module, *space);
  bind_runs(module, *space);
  module.def("knows_columns", [] { return nb::type<plans::Column>().is_valid(); });
  module.def("built_capability", built_capability);
  module.def("load_code", load_code);
  module.def("gpu_capability", gpu_capability);
  module.def("follow_streams", [space](nb::object current_stream) {
    space->follow_streams(std::move(current_stream));
  });
}

}  // namespace
}  // namespace serrate::detail::python

// NOLINTBEGIN(performance-unnecessary-value-param): the macro declares the parameter
NB_MODULE(_cuda, module) { serrate::detail::python::bind({module}); }
// NOLINTEND(performance-unnecessary-value-param)
