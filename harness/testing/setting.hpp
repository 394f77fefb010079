#pragma once

#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include <serrate/harness/names.hpp>

namespace serrate::detail::harness {

/// The number in an environment variable, or `usual` if that is not set.
template <class Integer>
Integer setting(const char* name, Integer usual) {
  const char* const variable = std::getenv(name);
  if (variable == nullptr) return usual;
  const std::string_view text = variable;
  Integer value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && stop == text.end()) return value;
  throw std::invalid_argument(std::string(name) + " must be a whole number, not " +
                              in_quotes(text));
}

}  // namespace serrate::detail::harness
