// Results as tables for people to read.
#pragma once

#include <ostream>

#include "results.hpp"

namespace serrate::detail::benchmarks {

/// Prints the setting, the measurements with the worst first, and then the geometric means. A mean
/// weighs each kernel equally, however many types, shapes and variants it has.
void print_report(std::ostream& out, const Results& results);

/// Prints how many times faster `results` are than `baseline`, the greatest loss first. Rows pair
/// by kernel, types, shape, variant and size, and by space and form too unless each file has one.
/// Throws std::runtime_error if none pair.
void print_comparison(std::ostream& out, const Results& results, const Results& baseline);

}  // namespace serrate::detail::benchmarks
