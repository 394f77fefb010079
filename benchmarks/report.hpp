// Results as tables for people to read.
#pragma once

#include <ostream>

#include "results.hpp"

namespace serrate::detail::benchmarks {

/// Prints the setting, the measurements with the worst first, the geometric means, and the rows on
/// which a rival is faster. A mean weighs each kernel equally, however many rows it has.
void print_report(std::ostream& out, const Results& results);

/// Prints each benchmark's time per item and its scratch at each size, the steepest growth first.
/// Throws std::runtime_error if none has two sizes.
void print_growth(std::ostream& out, const Results& results);

/// Prints how many times faster `results` are than `baseline`, the greatest loss first. Rows pair
/// by kernel, types, shape, variant and size, and by space and form too unless each file has one.
/// It ends with the mean over the kernels that paired, and the kernel with the lowest mean.
/// Throws std::runtime_error if none pair.
void print_comparison(std::ostream& out, const Results& results, const Results& baseline);

}  // namespace serrate::detail::benchmarks
