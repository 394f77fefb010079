#include "space.hpp"

#include <array>
#include <chrono>
#include <map>
#include <string>
#include <string_view>

#include "arguments.hpp"

namespace serrate::detail::python {
namespace {

constexpr std::array<const char*, 6> role_names = {"scalar", "in",       "out",
                                                   "in_out", "table_in", "table_out"};

/// A kernel, and its use so far.
struct Served {
  const catalog::Kernel* kernel;
  Index calls = 0;
  std::chrono::steady_clock::duration time{};
};

/// What the functions of one module share. A `Turn` guards it.
struct Shared {
  Space& space;
  std::map<std::string, Served> by_name;  ///< The names of awkward's begin with "awkward_".
  Tuning tuning;
};

nb::dict describe_catalog(const Shared& shared) {
  nb::dict description;
  for (const auto& [name, served] : shared.by_name) {
    nb::list signatures;
    for (const catalog::Specialisation& specialisation : served.kernel->specialisations) {
      nb::list parameters;
      for (const auto [role, type] : specialisation.parameters) {
        parameters.append(nb::make_tuple(served.kernel->parameter_names[parameters.size()].c_str(),
                                         role_names[static_cast<std::size_t>(role)],
                                         std::string(catalog::name_of(type)).c_str()));
      }
      signatures.append(parameters);
    }
    description[name.c_str()] = signatures;
  }
  return description;
}

/// One specialisation of a kernel.
class Function {
 public:
  Function(Shared& shared, const char* name, std::size_t signature) : shared_(&shared) {
    const auto found = shared.by_name.find(name);
    if (found == shared.by_name.end()) throw nb::key_error(name);
    name_ = found->first.c_str();
    served_ = &found->second;
    specialisation_ = &served_->kernel->specialisations.at(signature);
  }

  [[nodiscard]] bool begins_with_count() const {
    const auto [role, type] = specialisation_->parameters.front();
    return role == catalog::Role::out && type == catalog::Type::int64;
  }

  /// Throws if the arguments are wrong, or memory runs out. A `count` stands for the first one.
  Status operator()(const nb::args& objects, Index* count = nullptr) const {
    const Turn turn;
    Unpacked unpacked(shared_->space, name_, *served_->kernel, *specialisation_, objects, count);
    const auto start = std::chrono::steady_clock::now();
    const Status status = shared_->space.run({*specialisation_, unpacked.arguments(),
                                              unpacked.items(), shared_->tuning, count != nullptr});
    served_->time += std::chrono::steady_clock::now() - start;
    ++served_->calls;
    if (status.error == Error::out_of_memory) {
      PyErr_SetString(PyExc_MemoryError, ("serrate::" + to_string(status)).c_str());
      throw nb::python_error();
    }
    return status;
  }

 private:
  Shared* shared_;
  const char* name_;
  Served* served_;
  const catalog::Specialisation* specialisation_;
};

nb::object as_kernel(const Function& function, const nb::object& success,
                     const nb::object& on_failure) {
  return nb::cpp_function([=](const nb::args& objects) -> nb::object {
    const Status status = function(objects);
    if (status.ok()) return success;
    return on_failure(status.message(), status.kernel, status.identity, status.attempt);
  });
}

nb::object as_attempt(const Function& function) {
  return nb::cpp_function([=](const nb::args& objects) { return function(objects).ok(); });
}

nb::object as_counter(const Function& function) {
  if (!function.begins_with_count()) throw nb::type_error("a counter begins with an int64 output");
  return nb::cpp_function([=](const nb::args& objects) -> nb::object {
    Index count = 0;
    if (!function(objects, &count).ok()) return nb::none();
    return nb::int_(count);
  });
}

template <class Figure>
nb::dict tabulate_use(const Shared& shared, Figure figure) {
  nb::dict table;
  for (const auto& [name, served] : shared.by_name) table[name.c_str()] = figure(served);
  return table;
}

}  // namespace

Status CheckedCall::run_on(EngineBase& engine) const {
  engine.tuning() = tuning;
  if (!counts) return specialisation.run(engine, arguments);
  // A GPU cannot store to the host's memory, so the count goes through scratch, in the same call.
  auto* const count = static_cast<Index*>(arguments.front().data);
  return engine.call(specialisation.cpp_name, [&] {
    const Out<Index> slot = engine.scratch<Index>(1);
    arguments.front().data = slot.data();
    (engine.is_kokkos() ? specialisation.on_kokkos : specialisation.on_host)(engine, arguments);
    *count = engine.read(slot, 0);
  });
}

void bind_kernels(Module& module, Space& space) {
  import_numpy();
  Turn::prepare();
  nb::set_leak_warnings(false);  // Awkward's backends hold kernels until the process ends.
  auto* const shared = new Shared{space, {}, {}};
  for (const auto& kernel : catalog::kernels()) {
    const char* const prefix = kernel.origin == catalog::Origin::awkward ? "awkward_" : "";
    shared->by_name[prefix + kernel.name] = {&kernel};
  }

  module.object.attr("version") = SERRATE_VERSION_TEXT;
  module.def("catalog", [shared] { return describe_catalog(*shared); });
  module.def("kernel", [shared](const char* name, std::size_t signature, const nb::object& success,
                                const nb::object& on_failure) {
    if (!std::string_view(name).starts_with("awkward_")) throw nb::key_error(name);
    return as_kernel(Function(*shared, name, signature), success, on_failure);
  });
  module.def("attempt", [shared](const char* name, std::size_t signature) {
    return as_attempt(Function(*shared, name, signature));
  });
  module.def("counter", [shared](const char* name, std::size_t signature) {
    return as_counter(Function(*shared, name, signature));
  });
  module.def("scratch_bytes", [&space] { return space.scratch_bytes(); });
  module.def("release_scratch", [&space] { space.release_scratch(); });
  module.def("calls", [shared] {
    return tabulate_use(*shared, [](const Served& served) { return served.calls; });
  });
  module.def("seconds", [shared] {
    return tabulate_use(*shared, [](const Served& served) {
      return std::chrono::duration<double>(served.time).count();
    });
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
