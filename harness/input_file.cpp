#include <serrate/harness/input_file.hpp>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace serrate::detail::harness {

std::string read_file(const std::filesystem::path& path) {
  constexpr std::size_t largest = std::size_t{128} << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (text.size() > largest) throw FileError(path.string() + ": larger than 128 MiB");
  }
  if (!file.eof()) {
    throw FileError(path.string() + ": cannot be read: " + std::generic_category().message(errno));
  }
  return text;
}

}  // namespace serrate::detail::harness
