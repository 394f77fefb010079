// How the types of a kernel's parameters vary among its specialisations.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include <serrate/catalog/catalog.hpp>

namespace serrate::detail::benchmarks {

/// A type for each specialisation of a kernel.
using TypeVariable = std::vector<catalog::Type>;

inline TypeVariable types_of(const catalog::Kernel& kernel, std::size_t parameter) {
  TypeVariable types;
  for (const auto& specialisation : kernel.specialisations) {
    types.push_back(specialisation.parameters[parameter].type);
  }
  return types;
}

/// One for each group of parameters whose types vary together, in the order of the parameters.
inline std::vector<TypeVariable> type_variables(const catalog::Kernel& kernel) {
  std::vector<TypeVariable> variables;
  for (std::size_t parameter = 0; parameter < kernel.parameter_names.size(); ++parameter) {
    const TypeVariable types = types_of(kernel, parameter);
    const bool varies = std::ranges::adjacent_find(types, std::not_equal_to()) != types.end();
    if (varies && std::ranges::count(variables, types) == 0) variables.push_back(types);
  }
  return variables;
}

}  // namespace serrate::detail::benchmarks
