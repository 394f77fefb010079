// What "equal" means.
#pragma once

#include <optional>
#include <string>

#include <serrate/harness/values.hpp>

namespace serrate::detail::harness {

/// The first difference between two results of `call`, in words, or nothing if they are equal.
/// Failures are equal if their error, identity and attempt are. Successes are equal if their
/// outputs are, poison included: bit for bit, but for NaN and the call's tolerances.
std::optional<std::string> difference(const Call& call, const Result& expected,
                                      const Result& actual);

}  // namespace serrate::detail::harness
