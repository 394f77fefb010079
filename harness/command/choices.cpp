#include "choices.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

#include <serrate/harness/names.hpp>

namespace serrate::detail::command {

Kernels choose_kernels(const Names& patterns) {
  const auto matches = [](const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  };
  Names names;
  Kernels chosen;
  for (const catalog::Kernel& kernel : catalog::kernels()) {
    names.push_back(kernel.name);
    const auto names_it = [&](const std::string& pattern) { return matches(pattern, kernel.name); };
    if (patterns.empty() || std::ranges::any_of(patterns, names_it)) chosen.push_back(&kernel);
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(names, [&](const auto& name) { return matches(pattern, name); })) {
      throw std::invalid_argument(harness::unknown("kernel", pattern, names));
    }
  }
  return chosen;
}

Names choose(const std::string& what, const Names& wanted, const Names& choices,
             const Names& by_default) {
  if (wanted.empty()) return by_default;
  for (const std::string& name : wanted) {
    if (std::ranges::count(choices, name) != 0) continue;
    std::string message = harness::unknown(what, name, choices) + " (this build has";
    for (const std::string& choice : choices) {
      message += (&choice == &choices.front() ? " " : ", ") + choice;
    }
    throw std::invalid_argument(message + ")");
  }
  Names chosen = choices;
  std::erase_if(chosen, [&](const auto& name) { return std::ranges::count(wanted, name) == 0; });
  return chosen;
}

}  // namespace serrate::detail::command
