#include "table.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace serrate::detail::benchmarks {

void print_table(std::ostream& out, const std::vector<Cells>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths(rows.front().size(), 1);
  for (const Cells& row : rows) {
    for (std::size_t k = 0; k < widths.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
  }
  for (const Cells& row : rows) {
    for (std::size_t k = 0; k < widths.size(); ++k) {
      const std::string padding(widths[k] - row[k].size(), ' ');
      out << "| " << (k < text_columns ? row[k] + padding : padding + row[k]) << ' ';
    }
    out << "|\n";
    if (&row != &rows.front()) continue;
    for (std::size_t k = 0; k < widths.size(); ++k) {
      out << '|' << std::string(widths[k] + 1, '-') << (k < text_columns ? '-' : ':');
    }
    out << "|\n";
  }
}

std::string fixed(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

}  // namespace serrate::detail::benchmarks
