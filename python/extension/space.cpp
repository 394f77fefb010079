#include "space.hpp"

#include <array>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "arguments.hpp"

namespace serrate::detail::python {
namespace {

constexpr std::array<const char*, 6> role_names = {"scalar", "in",       "out",
                                                   "in_out", "table_in", "table_out"};

/// What the kernels of one module share. The GIL guards it.
struct Shared {
  Space& space;
  Tuning tuning;
  std::vector<Index> calls;  ///< By place in the catalog.
};

nb::str name_of(const catalog::Kernel& kernel) {
  return nb::str(("awkward_" + kernel.name).c_str());
}

nb::dict describe_catalog() {
  nb::dict description;
  for (const catalog::Kernel& kernel : catalog::kernels()) {
    nb::list signatures;
    for (const catalog::Specialisation& specialisation : kernel.specialisations) {
      nb::list parameters;
      for (const auto [role, type] : specialisation.parameters) {
        parameters.append(nb::make_tuple(kernel.parameter_names[parameters.size()].c_str(),
                                         role_names[static_cast<std::size_t>(role)],
                                         std::string(catalog::name_of(type)).c_str()));
      }
      signatures.append(parameters);
    }
    description[name_of(kernel)] = signatures;
  }
  return description;
}

nb::object make_kernel(Shared& shared, const std::string& name, std::size_t signature,
                       const nb::object& success, const nb::object& on_failure) {
  const std::string prefix = "awkward_";
  const catalog::Kernel* const kernel =
      name.starts_with(prefix) ? catalog::find(name.substr(prefix.size())) : nullptr;
  if (kernel == nullptr) throw nb::key_error(name.c_str());
  const catalog::Specialisation* const specialisation = &kernel->specialisations.at(signature);
  Index* const calls = &shared.calls[kernel - catalog::kernels().data()];

  return nb::cpp_function([=, &shared](const nb::args& objects) -> nb::object {
    const Unpacked unpacked(shared.space, *kernel, *specialisation, objects);
    ++*calls;
    const Status status =
        shared.space.run({*specialisation, unpacked.arguments(), unpacked.items(), shared.tuning});
    if (status.ok()) return success;
    if (status.error == Error::out_of_memory) {
      PyErr_SetString(PyExc_MemoryError, ("serrate::" + to_string(status)).c_str());
      throw nb::python_error();
    }
    return on_failure(status.message(), status.kernel, status.identity, status.attempt);
  });
}

}  // namespace

Status Call::run_on(EngineBase& engine, std::size_t kept_bytes) const {
  engine.tuning() = tuning;
  const Status status = specialisation.run(engine, arguments);
  if (engine.arena().peak() > kept_bytes) engine.arena().release();
  return status;
}

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // An exiting Python unwinds a daemon thread here, which would abort the process in a
    // destructor. The thread sleeps until the exit, as it does by itself from Python 3.14.
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void bind_kernels(nb::module_& module, Space& space) {
  import_numpy();
  nb::set_leak_warnings(false);  // Awkward's backends hold kernels until the process ends.
  auto* const shared = new Shared{space, {}, std::vector<Index>(catalog::kernels().size())};

  module.def("catalog", describe_catalog);
  module.def("kernel", [shared](const char* name, std::size_t signature, const nb::object& success,
                                const nb::object& on_failure) {
    return make_kernel(*shared, name, signature, success, on_failure);
  });
  module.def("calls", [shared] {
    nb::dict calls;
    for (std::size_t k = 0; k < shared->calls.size(); ++k) {
      calls[name_of(catalog::kernels()[k])] = shared->calls[k];
    }
    return calls;
  });
  module.def(
      "set_tuning",
      [shared](bool forced, bool portable) {
        shared->tuning = forced ? Tuning::forced() : Tuning();
        shared->tuning.portable = portable;
      },
      nb::arg("forced") = false, nb::arg("portable") = false);
}

}  // namespace serrate::detail::python
