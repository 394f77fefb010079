// _serrate_harness, for tests alone: the kernels on Kokkos' OpenMP space, and the generators.
#include <nanobind/nanobind.h>

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string_view>

#include <serrate/harness/generator.hpp>
#include <serrate/harness/names.hpp>
#include <serrate/kernels/engine/kokkos_engine.hpp>
#include <serrate/kernels/engine/kokkos_threads.hpp>

#include "runs.hpp"
#include "space.hpp"

namespace serrate::detail::python {
namespace {

class OpenMpSpace final : public Space {
 public:
  [[nodiscard]] const char* library() const override { return "NumPy"; }

  [[nodiscard]] std::optional<Array> array_of(nb::handle object) const override {
    return numpy_array(object);
  }

  Status run(const CheckedCall& call) override { return call.run_on(engine_); }

  /// Plans run here just as on a device: by whole columns, in chains, and with errors deferred.
  void lend_place(const PlaceRequest& request, const UsePlace& use) override {
    KokkosEngine engine{DeviceSpace()};
    engine.set_deferred(true);
    plans::Place place =
        plans::whole_column_place(engine, request.allocate, chains::run_chain, request.input_bytes);
    use(place);
  }

  [[nodiscard]] std::size_t scratch_bytes() override { return engine_.arena().peak(); }
  void release_scratch() override { engine_.arena().release(); }

 private:
  KokkosThreads<Kokkos::OpenMP> threads_{Kokkos::OpenMP()};
  HostEngine engine_{&threads_};
};

/// For each parameter, the bytes of each row and whether it is left out of comparisons. Outputs
/// have only their sizes. The seed picks the shape and the variant too.
nb::list generate(const char* name, std::size_t signature, std::uint64_t seed, Index size,
                  int faults) {
  const catalog::Kernel& kernel =
      harness::kernel_named(std::string_view(name).substr(std::string_view("awkward_").size()));
  const auto& variants = harness::generator_of(kernel).variants;
  harness::Random random(seed);
  harness::Recipe recipe{random.bits(), size};
  recipe.shape = harness::all_shapes[random.below(harness::count_of(harness::all_shapes))];
  recipe.faults = kernel.errors.empty() ? 0 : faults;
  if (!variants.empty()) recipe.variant = variants[random.below(harness::count_of(variants))];

  const harness::Call call =
      harness::generate(kernel, kernel.specialisations.at(signature), recipe);
  nb::list values;
  for (const harness::Value& value : call.values) {
    nb::list rows;
    for (const harness::Buffer& row : value.rows) rows.append(nb::bytes(row.data(), row.bytes()));
    values.append(nb::make_tuple(rows, value.unchecked));
  }
  return values;
}

void bind(Module module) {
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
  auto* const space = new OpenMpSpace;
  bind_kernels(module, *space);
  bind_runs(module, *space);
  module.def("generate", generate, nb::arg("name"), nb::arg("signature"), nb::arg("seed"),
             nb::arg("size"), nb::arg("faults"));
}

}  // namespace
}  // namespace serrate::detail::python

// NOLINTBEGIN(performance-unnecessary-value-param): the macro declares the parameter
NB_MODULE(_serrate_harness, module) { serrate::detail::python::bind({module}); }
// NOLINTEND(performance-unnecessary-value-param)
