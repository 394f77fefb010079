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

}  // namespace

Family::Family(std::string_view family, std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) {
    std::istringstream words{std::string(entry.parameter_names)};
    Kernel kernel{std::string(entry.name),
                  std::string(family),
                  {std::istream_iterator<std::string>(words), {}},
                  entry.errors,
                  entry.specialisations};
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
