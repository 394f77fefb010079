#include <serrate/kernels/primitives/host/stream.hpp>

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/host/vectors.hpp>

// After vectors.hpp, which configures Highway.
#include <hwy/cache_control.h>

namespace serrate::detail {
namespace {

/// Where the line that holds byte `done` of `out` begins; negative if that is before `out`.
Index line_of(const void* out, Index done) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(out) + done;
  return done - static_cast<Index>(address % cache_line_bytes);
}

SERRATE_VECTOR_CODE void store_line(std::byte* to, const std::byte* from) {
  const hn::ScalableTag<std::uint8_t> bytes;
  for (Index at = 0; at < cache_line_bytes; at += register_bytes) {
    hn::Stream(hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(from + at)), bytes,
               reinterpret_cast<std::uint8_t*>(to + at));
  }
}

}  // namespace

bool streaming_pays([[maybe_unused]] const void* address) {
#if defined(__x86_64__) && defined(__linux__)
  const auto* const byte = static_cast<const char*>(address);
  const char* const page = byte - reinterpret_cast<std::uintptr_t>(byte) % page_bytes;
  unsigned char is_resident = 0;
  return mincore(const_cast<char*>(page), 1, &is_resident) == 0 && (is_resident & 1U) != 0;
#else
  return false;  // On Arm, Highway's streaming store is an ordinary one.
#endif
}

SERRATE_VECTOR_CODE void stream_lines(void* out, Index done, void* stage, Index bytes) {
  auto* const to = static_cast<std::byte*>(out);
  auto* const from = static_cast<std::byte*>(stage);
  const Index end = done + bytes;
  Index line = line_of(out, done);
  if (line < 0) {  // The rest of the first line belongs to someone else.
    line += cache_line_bytes;
    std::memcpy(to + done, from, lesser(line, end) - done);
  }
  for (; line + cache_line_bytes <= end; line += cache_line_bytes) {
    store_line(to + line, from + (line - done));
  }
  std::array<std::byte, cache_line_bytes> last;
  std::memcpy(last.data(), from + (bytes - cache_line_bytes), cache_line_bytes);
  std::memcpy(from - cache_line_bytes, last.data(), cache_line_bytes);
}

void copy_forwards(void* to, const void* from, Index bytes, Index room) {
  constexpr Index ahead = 32 * cache_line_bytes;
  if (bytes < cache_line_bytes) {
    std::memcpy(to, from, bytes);
    return;
  }
  for (Index done = 0; done < bytes; done += cache_line_bytes) {
    const Index at = lesser(done, bytes - cache_line_bytes);
    __builtin_prefetch(static_cast<std::byte*>(to) + lesser(at + ahead, room), 1);
    std::memcpy(static_cast<std::byte*>(to) + at, static_cast<const std::byte*>(from) + at,
                cache_line_bytes);
  }
}

void close_lines(void* out, Index done, const void* stage) {
  const Index left = done - greater(line_of(out, done), 0);
  if (left > 0) {
    std::memcpy(static_cast<std::byte*>(out) + (done - left),
                static_cast<const std::byte*>(stage) - left, left);
  }
  hwy::FlushStream();
}

}  // namespace serrate::detail
