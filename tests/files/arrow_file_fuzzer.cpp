// Reads any bytes as Parquet, or an Arrow IPC stream or file. Each column must be a valid array, or
// an error that names the file; libFuzzer reports all else.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "arrow_reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace serrate::detail::arrays;
  static const int file = memfd_create("input", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  const auto length = static_cast<ssize_t>(size);
  if (ftruncate(file, length) != 0 || pwrite(file, bytes, size, 0) != length) std::abort();
  try_table("serrate::ArrowTable: " + path, [] { return read_table(path); });
  return 0;
}
