#include <serrate/harness/parallel.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <memory>
#include <thread>
#include <vector>

namespace serrate::detail::harness {

void in_pieces(Index count, const std::function<void(Index, Index)>& visit) {
  constexpr Index piece = Index{1} << 16;
  constexpr Index least_per_thread = Index{1} << 21;
  constexpr Index most_threads = 16;
  static const Index cores = std::thread::hardware_concurrency();

  std::atomic<Index> next = 0;
  const auto work = [&] {
    for (Index begin = next.fetch_add(piece); begin < count; begin = next.fetch_add(piece)) {
      visit(begin, std::min(count, begin + piece));
    }
  };
  std::vector<std::future<void>> others;
  for (Index k = std::min({count / least_per_thread, cores, most_threads}); k > 1; --k) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
}

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  if (std::align(huge_page, huge_page, block, bytes) == nullptr) return;
  madvise(block, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  constexpr std::size_t word = 8;
  in_pieces(static_cast<Index>((bytes + word - 1) / word), [&](Index begin, Index end) {
    const std::size_t first = word * begin;
    std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                std::min(bytes, word * end) - first);
  });
}

}  // namespace serrate::detail::harness
