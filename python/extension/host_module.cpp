// serrate._host: kernels on NumPy arrays. It links neither Kokkos nor CUDA.
#include <nanobind/nanobind.h>

#include "pool.hpp"
#include "space.hpp"

namespace serrate::detail::python {
namespace {

/// A smaller call takes microseconds, and to win the GIL back can take milliseconds.
constexpr Index items_worth_the_gil = 8192;

/// The scratch that a thread keeps between calls.
constexpr std::size_t kept_scratch_bytes = std::size_t{256} << 20;

class HostSpace final : public Space {
 public:
  [[nodiscard]] const char* library() const override { return "NumPy"; }

  [[nodiscard]] std::optional<Array> array_of(nb::handle object) const override {
    return numpy_array(object);
  }

  Status run(const Call& call) override {
    const bool by_reference = use_reference_;
    std::optional<WithoutGil> released;
    if (call.items >= items_worth_the_gil) released.emplace();
    if (by_reference) return call.specialisation.run_reference(call.arguments);
    thread_local HostEngine engine(&Pool::instance());
    return call.run_on(engine, kept_scratch_bytes);
  }

  void use_reference(bool use) { use_reference_ = use; }

 private:
  bool use_reference_ = false;
};

void bind(nb::module_& module) {
  auto* const space = new HostSpace;
  bind_kernels(module, *space);
  module.def("use_reference", [space](bool use) { space->use_reference(use); });
  module.def("set_threads", [pool = &Pool::instance()](int count) { pool->set_count(count); });
}

}  // namespace
}  // namespace serrate::detail::python

NB_MODULE(_host, module) {  // NOLINT(performance-unnecessary-value-param)
  serrate::detail::python::bind(module);
}
