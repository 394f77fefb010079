// serrate._cuda: kernels on CuPy arrays. It cannot load without NVIDIA's driver.
#include <nanobind/nanobind.h>

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "gpu.hpp"
#include "space.hpp"

namespace serrate::detail::python {
namespace {

/// The scratch that an engine keeps between calls.
constexpr std::size_t kept_scratch_bytes = std::size_t{2} << 30;

class CudaSpace final : public Space {
 public:
  [[nodiscard]] const char* library() const override { return "CuPy"; }

  [[nodiscard]] std::optional<Array> array_of(nb::handle object) const override {
    return cupy_array(object, current_gpu());
  }

  // Every call waits for the GPU, so each releases the GIL. One that throws abandons its engine.
  Status run(const Call& call) override {
    const auto stream = nb::cast<std::uintptr_t>(current_stream_());
    std::vector<EngineBase*>& idle = idle_[{current_gpu(), stream}];
    if (idle.empty()) idle.push_back(new_gpu_engine(stream));
    EngineBase* const engine = idle.back();
    idle.pop_back();
    const Status status = run_without_gil(call, *engine);
    idle.push_back(engine);
    return status;
  }

  void follow_streams(nb::object current_stream) { current_stream_ = std::move(current_stream); }

 private:
  static Status run_without_gil(const Call& call, EngineBase& engine) {
    const WithoutGil released;
    return call.run_on(engine, kept_scratch_bytes);
  }

  nb::object current_stream_ = nb::none();

  /// By device and stream; a call has its engine to itself. Engines are never destroyed, as that
  /// would use a stream that CuPy may have closed, or CUDA in a forked child.
  std::map<std::pair<int, std::uintptr_t>, std::vector<EngineBase*>> idle_;
};

void bind(nb::module_& module) {
  auto* const space = new CudaSpace;
  bind_kernels(module, *space);
  module.def("follow_streams", [space](nb::object current_stream) {
    space->follow_streams(std::move(current_stream));
  });
}

}  // namespace
}  // namespace serrate::detail::python

NB_MODULE(_cuda, module) {  // NOLINT(performance-unnecessary-value-param)
  serrate::detail::python::bind(module);
}
