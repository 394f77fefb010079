#include <serrate/harness/names.hpp>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <stdexcept>

namespace serrate::detail::harness {
namespace {

constexpr std::size_t longest_name = 100;

int folded(char letter) { return std::tolower(static_cast<unsigned char>(letter)); }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (folded(letter) == folded(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string nearest(std::string_view name, const std::vector<std::string>& choices) {
  name = name.substr(0, longest_name);
  const auto best = std::min_element(choices.begin(), choices.end(),
                                     [name](const std::string& a, const std::string& b) {
                                       return edit_distance(name, a) < edit_distance(name, b);
                                     });
  return best == choices.end() ? "" : *best;
}

std::string in_quotes(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string result = "\"";
  for (const char letter : text.substr(0, longest_name)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x20 || byte == 0x7f) {
      result += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    } else {
      result += letter;
    }
  }
  return result + (text.size() > longest_name ? "...\"" : "\"");
}

std::string unknown(std::string_view what, std::string_view name,
                    const std::vector<std::string>& choices) {
  const std::string text = "unknown " + std::string(what) + " " + in_quotes(name);
  return choices.empty() ? text : text + "; the nearest is " + in_quotes(nearest(name, choices));
}

const Kernel& kernel_named(std::string_view name) {
  if (const Kernel* kernel = catalog::find(name)) return *kernel;
  std::vector<std::string> names;
  for (const Kernel& kernel : catalog::kernels()) names.push_back(kernel.name);
  throw std::invalid_argument(unknown("kernel", name, names));
}

}  // namespace serrate::detail::harness
