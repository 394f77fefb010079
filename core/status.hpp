#pragma once

#include <cstdint>
#include <string>

#include <serrate/core/macros.hpp>
#include <serrate/core/types.hpp>

namespace serrate {

/// Why a kernel failed. New errors are added at the end.
enum class Error : std::uint8_t {
  none,
  out_of_bounds,
  out_of_memory,
  index_out_of_range,
  stops_before_starts,
  stops_beyond_content,
  slice_stops_before_starts,
  slice_beyond_content,
  slice_length_differs,
  slice_does_not_fit,
  offsets_decrease,
  carry_length_differs,
  start_after_stop,
  start_negative,
  stop_beyond_content,
  broadcast_offsets_decrease,
  cannot_broadcast,
  not_regular,
  offsets_beyond_content,
  combinations_overflow,
  index_negative,
  index_beyond_content,
  flatten_offset_out_of_range,
  tag_negative,
  tag_beyond_contents,
  index_beyond_tagged_content,
  invalid_utf8,
  output_overlaps,
  offset_overflow,
  tag_overflow,
  number_does_not_fit,
};

/// The text of an error: awkward's own where it has one. Empty for a value that is no error.
constexpr const char* message(Error error) {
  switch (error) {
    case Error::none:
      return "";
    case Error::out_of_bounds:
      return "a length, offset or index reaches outside its buffer";
    case Error::out_of_memory:
      return "not enough memory for scratch space";
    case Error::index_out_of_range:
      return "index out of range";
    case Error::stops_before_starts:
      return "stops[i] < starts[i]";
    case Error::stops_beyond_content:
      return "stops[i] > len(content)";
    case Error::slice_stops_before_starts:
      return "jagged slice's stops[i] < starts[i]";
    case Error::slice_beyond_content:
      return "jagged slice's offsets extend beyond its content";
    case Error::slice_length_differs:
      return "jagged slice inner length differs from array inner length";
    case Error::slice_does_not_fit:
      return "cannot fit jagged slice into nested list";
    case Error::offsets_decrease:
      return "offsets must be monotonically increasing";
    case Error::carry_length_differs:
      return "carrylength must be the number of selected elements";
    case Error::start_after_stop:
      return "start[i] > stop[i]";
    case Error::start_negative:
      return "start[i] < 0";
    case Error::stop_beyond_content:
      return "stop[i] > len(content)";
    case Error::broadcast_offsets_decrease:
      return "broadcast's offsets must be monotonically increasing";
    case Error::cannot_broadcast:
      return "cannot broadcast nested list";
    case Error::not_regular:
      return "cannot convert to RegularArray because subarray lengths are not regular";
    case Error::offsets_beyond_content:
      return "offsets[i] > len(content)";
    case Error::combinations_overflow:
      return "number of combinations overflows int64";
    case Error::index_negative:
      return "index[i] < 0";
    case Error::index_beyond_content:
      return "index[i] >= len(content)";
    case Error::flatten_offset_out_of_range:
      return "flattening offset out of range";
    case Error::tag_negative:
      return "tags[i] < 0";
    case Error::tag_beyond_contents:
      return "tags[i] >= len(contents)";
    case Error::index_beyond_tagged_content:
      return "index[i] >= len(content[tags[i]])";
    case Error::invalid_utf8:
      return "could not convert UTF8 code point to UTF32: invalid byte in UTF8 string";
    case Error::output_overlaps:
      return "an output shares memory with another argument";
    case Error::offset_overflow:
      return "the result is too large for 32-bit offsets or indices";
    case Error::tag_overflow:
      return "UnionArray cannot have more than 128 content types";
    case Error::number_does_not_fit:
      return "a number does not fit its new type";
  }
  return "";
}

/// The outcome of a kernel. After a failure its outputs are unspecified.
struct [[nodiscard]] Status {
  Error error = Error::none;
  Index identity = none;    ///< The first list or item that failed.
  Index attempt = none;     ///< The value that it failed on, such as an index.
  const char* kernel = "";  ///< The kernel that failed, such as "list_array::validity".

  [[nodiscard]] bool ok() const { return error == Error::none; }
  [[nodiscard]] const char* message() const { return serrate::message(error); }
};

/// "ok", or for example "list_array::getitem_next_at: index out of range (at 1, attempt 3)".
inline std::string to_string(const Status& status) {
  if (status.ok()) return "ok";
  std::string details;
  if (status.identity != none) details = "at " + std::to_string(status.identity);
  if (status.attempt != none) {
    details += (details.empty() ? "attempt " : ", attempt ") + std::to_string(status.attempt);
  }
  const std::string text = std::string(status.kernel) + ": " + status.message();
  return details.empty() ? text : text + " (" + details + ")";
}

namespace detail {

enum Pass : std::uint8_t { pass };

/// The outcome of checking one list or item: `pass`, or `fail(...)`.
struct Check {
  Error error = Error::none;
  Index identity = none;
  Index attempt = none;

  constexpr Check() = default;
  SERRATE_FUNCTION constexpr Check(Pass /*pass*/) {}
  [[nodiscard]] SERRATE_FUNCTION constexpr bool failed() const { return error != Error::none; }
};

SERRATE_FUNCTION constexpr Check fail(Error error, Index identity = none, Index attempt = none) {
  Check check = pass;
  check.error = error;
  check.identity = identity;
  check.attempt = attempt;
  return check;
}

/// The status of a call. An error in the contract wins over an access that left a buffer.
inline Status conclude(const char* kernel, const Check& check, bool faulted) {
  if (check.failed()) return {check.error, check.identity, check.attempt, kernel};
  if (faulted) return {Error::out_of_bounds, none, none, kernel};
  return {};
}

}  // namespace detail
}  // namespace serrate
