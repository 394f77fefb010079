// Answers to mistyped names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <serrate/harness/values.hpp>

namespace serrate::detail::harness {

/// The choice that the fewest edits make of `name`, whatever their case; empty if there are none.
std::string nearest(std::string_view name, const std::vector<std::string>& choices);

/// `text` in quotes, cut short and with control characters escaped, fit for a message.
std::string in_quotes(std::string_view text);

/// `unknown kernel "X"; the nearest is "Y"`, for `what` = "kernel".
std::string unknown(std::string_view what, std::string_view name,
                    const std::vector<std::string>& choices);

/// The kernel of that name. Throws std::invalid_argument, with the nearest name, if there is none.
const Kernel& kernel_named(std::string_view name);

}  // namespace serrate::detail::harness
