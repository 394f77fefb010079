#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace serrate::detail::benchmarks {

using Cells = std::vector<std::string>;

/// Prints a Markdown table whose columns line up in a terminal. The first row is its head, and the
/// columns after the first `text_columns` are aligned to the right.
void print_table(std::ostream& out, const std::vector<Cells>& rows, std::size_t text_columns);

/// `value` with that many decimals.
std::string fixed(double value, int decimals);

}  // namespace serrate::detail::benchmarks
