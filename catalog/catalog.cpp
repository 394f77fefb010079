#include <serrate/catalog/catalog.hpp>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include <serrate/catalog/entry.hpp>

namespace serrate::detail::catalog {
namespace {

std::vector<Kernel>& table() {
  // Never destroyed: a thread may still be in a kernel when the process exits.
  static auto* const all = new std::vector<Kernel>;
  return *all;
}

std::vector<Kernel>::iterator place_of(std::string_view name) {
  return std::partition_point(table().begin(), table().end(),
                              [name](const Kernel& kernel) { return kernel.name < name; });
}

bool has_overlapping_output(Footprint& footprint, const std::vector<Parameter>& parameters,
                            Arguments arguments) {
  footprint.clear();
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    const auto [role, type] = parameters[k];
    const Argument& argument = arguments[k];
    if (role == Role::table_in || role == Role::table_out) {
      for (const Extent& row :
           std::span(static_cast<const Extent*>(argument.data), argument.size)) {
        footprint.add(row.data, row.size, size_of(type), role == Role::table_out);
      }
    } else if (role != Role::scalar) {
      footprint.add(argument.data, argument.size, size_of(type), role != Role::in);
    }
  }
  return footprint.has_overlapping_output();
}

}  // namespace

Status Specialisation::run_reference(Arguments arguments) const {
  Footprint footprint;
  if (has_overlapping_output(footprint, parameters, arguments)) {
    return {Error::output_overlaps, none, none, cpp_name};
  }
  return reference(cpp_name, arguments);
}

Status Specialisation::run(EngineBase& engine, Arguments arguments) const {
  return engine.call(cpp_name, [&] {
    if (has_overlapping_output(engine.footprint(), parameters, arguments)) {
      return engine.fail(Error::output_overlaps);
    }
    (engine.is_kokkos() ? on_kokkos : on_host)(engine, arguments);
  });
}

Family::Family(std::string_view family, std::initializer_list<Entry> entries, Origin origin) {
  for (const Entry& entry : entries) {
    std::istringstream words{std::string(entry.parameter_names)};
    Kernel kernel{std::string(entry.name),
                  std::string(family),
                  {std::istream_iterator<std::string>(words), {}},
                  entry.errors,
                  entry.specialisations,
                  origin};
    if (kernel.parameter_names.size() != kernel.specialisations.front().parameters.size()) {
      throw std::logic_error(kernel.name + ": the catalog does not name each parameter once");
    }
    table().insert(place_of(entry.name), std::move(kernel));
  }
}

const std::vector<Kernel>& kernels() { return table(); }

const Kernel* find(std::string_view name) {
  const auto place = place_of(name);
  return place != table().end() && place->name == name ? &*place : nullptr;
}

}  // namespace serrate::detail::catalog
