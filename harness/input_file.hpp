#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace serrate::detail::harness {

/// A file that cannot be used. The message names the file and the place in it.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The bytes of a file of up to 128 MiB. Throws `FileError`.
std::string read_file(const std::filesystem::path& path);

}  // namespace serrate::detail::harness
