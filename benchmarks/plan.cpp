#include "plan.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "type_variables.hpp"

namespace serrate::detail::benchmarks {
namespace {

using catalog::Type;

constexpr const char* flat = "flat";

/// The tags of a union, which are int8 in every array and int64 only in passing.
bool is_tag(const TypeVariable& variable) {
  return std::set(variable.begin(), variable.end()) == std::set{Type::int8, Type::int64};
}

/// Whether all that can be floating has one floating type, tags are int8, and all else that can be
/// int64 is.
bool has_usual_types(const std::vector<TypeVariable>& variables, std::size_t specialisation) {
  std::set<Type> item_types;
  for (const TypeVariable& variable : variables) {
    const Type type = variable[specialisation];
    if (std::ranges::any_of(variable, catalog::is_floating)) {
      if (!is_floating(type)) return false;
      item_types.insert(type);
    } else if (is_tag(variable)) {
      if (type != Type::int8) return false;
    } else if (type != Type::int64 && std::ranges::count(variable, Type::int64) != 0) {
      return false;
    }
  }
  return item_types.size() <= 1;
}

std::vector<const catalog::Specialisation*> specialisations_of(const catalog::Kernel& kernel,
                                                               bool all_types) {
  const std::vector<TypeVariable> variables = type_variables(kernel);
  std::vector<const catalog::Specialisation*> chosen;
  for (std::size_t k = 0; k < kernel.specialisations.size(); ++k) {
    if (all_types || has_usual_types(variables, k)) chosen.push_back(&kernel.specialisations[k]);
  }
  if (chosen.empty()) chosen.push_back(&kernel.specialisations.front());
  return chosen;
}

std::vector<harness::Scenario> scenarios_of(const catalog::Kernel& kernel,
                                            const Selection& selection) {
  std::vector<harness::Scenario> all;
  if (selection.usual_cases) all = harness::scenarios(kernel);
  if (selection.best_cases) {
    std::ranges::copy(harness::best_scenarios(kernel), std::back_inserter(all));
  }
  return all;
}

Yardstick yardstick_of(harness::Judge judge) {
  if (judge == harness::Judge::copy) return Yardstick::copy;
  return judge == harness::Judge::peers ? Yardstick::rivals : Yardstick::nothing;
}

}  // namespace

std::string Configuration::shape() const {
  return scenario.shape ? std::string(name_of(*scenario.shape)) : flat;
}

std::string Configuration::types() const {
  std::string text;
  for (const TypeVariable& variable : type_variables(*kernel)) {
    if (!text.empty()) text += ' ';
    text += name_of(variable[specialisation - kernel->specialisations.data()]);
  }
  return text;
}

Measurement Configuration::unmeasured() const {
  Measurement row;
  row.kernel = kernel->name;
  row.types = types();
  row.shape = shape();
  row.variant = scenario.variant;
  row.yardstick = yardstick_of(scenario.judge);
  row.size = size;
  return row;
}

std::vector<std::string> shape_names() {
  std::vector<std::string> names;
  names.reserve(harness::all_shapes.size() + 1);
  for (const harness::Shape shape : harness::all_shapes) names.emplace_back(name_of(shape));
  names.emplace_back(flat);
  return names;
}

std::vector<Configuration> plan(const Selection& selection) {
  std::vector<Configuration> configurations;
  for (const Index size : selection.sizes) {
    for (const catalog::Kernel* kernel : selection.kernels) {
      for (const auto* specialisation : specialisations_of(*kernel, selection.all_types)) {
        for (const harness::Scenario& scenario : scenarios_of(*kernel, selection)) {
          configurations.push_back({kernel, specialisation, scenario, size});
        }
      }
    }
  }
  if (selection.shapes.empty()) return configurations;
  std::erase_if(configurations, [&](const Configuration& configuration) {
    return std::ranges::count(selection.shapes, configuration.shape()) == 0;
  });
  return configurations;
}

}  // namespace serrate::detail::benchmarks
