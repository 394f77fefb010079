#include <serrate/harness/comparison.hpp>

#include <cmath>
#include <cstring>
#include <sstream>

#include <serrate/harness/tolerances.hpp>

namespace serrate::detail::harness {
namespace {

bool close_enough(double expected, double actual, double tolerance) {
  if (std::isnan(expected) && std::isnan(actual)) return true;
  if (tolerance == any_result) return true;
  if (std::isnan(tolerance)) return !std::isfinite(expected) && !std::isfinite(actual);
  return tolerance > 0 && std::abs(expected - actual) <= tolerance;
}

/// The position of the first item that differs, or `none`.
Index first_difference(const Buffer& expected, const Buffer& actual,
                       const std::vector<double>& tolerances, std::uint8_t poison) {
  if (expected.size() == 0 || std::memcmp(expected.data(), actual.data(), actual.bytes()) == 0) {
    return none;
  }
  const std::size_t width = catalog::size_of(expected.type());
  for (Index i = 0; i < expected.size(); ++i) {
    if (std::memcmp(expected.data() + width * i, actual.data() + width * i, width) == 0) continue;
    if (!catalog::is_floating(expected.type())) return i;
    // No tolerance excuses a slot that only one of the two wrote.
    if (expected.holds_poison(i, poison) || actual.holds_poison(i, poison)) return i;
    const double tolerance = i < count_of(tolerances) ? tolerances[i] : 0;
    if (!close_enough(expected.real(i), actual.real(i), tolerance)) return i;
  }
  return none;
}

std::string describe(Status status) {
  if (status.ok()) return "success";
  status.kernel = "";
  return "\"" + to_string(status).substr(2) + "\"";
}

}  // namespace

std::optional<std::string> difference(const Call& call, const Result& expected,
                                      const Result& actual) {
  const Status& wanted = expected.status;
  if (wanted.error != actual.status.error || wanted.identity != actual.status.identity ||
      wanted.attempt != actual.status.attempt) {
    return "expected " + describe(wanted) + ", got " + describe(actual.status);
  }
  if (!wanted.ok()) return std::nullopt;

  for (std::size_t k = 0; k < call.values.size(); ++k) {
    const Role role = call.specialisation->parameters[k].role;
    const Value& value = call.values[k];
    if (!is_written(role) || value.unchecked) continue;
    for (std::size_t row = 0; row < value.rows.size(); ++row) {
      const Buffer& right = expected.outputs.at(k).at(row);
      const Buffer& found = actual.outputs.at(k).at(row);
      const bool same_size = right.size() == found.size();
      const Index i =
          same_size ? first_difference(right, found, value.tolerances, actual.poison) : 0;
      if (i == none) continue;

      std::ostringstream text;
      text << call.kernel->parameter_names[k];
      if (is_table(role)) text << '[' << row << ']';
      if (!same_size) {
        text << ": expected " << right.size() << " items, got " << found.size();
        return text.str();
      }
      const auto item = [&](const Buffer& buffer) {
        return !is_read(role) && buffer.holds_poison(i, actual.poison) ? "no write"
                                                                       : buffer.text(i);
      };
      text << '[' << i << "]: expected " << item(right);
      if (i < count_of(value.tolerances) && value.tolerances[i] > 0) {
        text << " within " << value.tolerances[i];
      }
      text << ", got " << item(found);
      return text.str();
    }
  }
  return std::nullopt;
}

}  // namespace serrate::detail::harness
