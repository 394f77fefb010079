#include "supply.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace serrate::detail::benchmarks {
namespace {

/// What a generator holds at its peak for each unit of size: some eight int64 arrays.
constexpr Index generator_bytes_per_item = 64;

std::size_t room_ahead(std::span<const Configuration> configurations) {
  Index size = 1;
  for (const Configuration& each : configurations) size = std::max(size, each.size);
  const Index by_memory = host_memory() / 2 / generator_bytes_per_item / size;
  const Index by_cores = Index{std::thread::hardware_concurrency()} - 1;
  return static_cast<std::size_t>(std::max<Index>(std::min(by_memory, by_cores), 1));
}

}  // namespace

Index host_memory() { return Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE); }

Supply::Supply(std::span<const Configuration> configurations, std::uint64_t seed, bool overlap)
    : waiting_(configurations),
      seed_(seed),
      overlap_(overlap),
      most_ahead_(room_ahead(configurations)) {}

const harness::Call& Supply::next() {
  if (overlap_ || ahead_.empty()) start_more();
  if (!overlap_) {
    for (const auto& call : ahead_) call.wait();
  }
  std::future<harness::Call> first = std::move(ahead_.front());
  ahead_.pop_front();
  current_ = first.get();
  return current_;
}

void Supply::start_more() {
  for (; !waiting_.empty() && ahead_.size() < most_ahead_; waiting_ = waiting_.subspan(1)) {
    const auto generate = [seed = seed_, overlap = overlap_](const Configuration& wanted,
                                                             harness::Call spent) {
      // Linux gives each thread its own priority; the one that times must never wait for a core.
      if (overlap) setpriority(PRIO_PROCESS, 0, 19);
      spent.values.clear();  // Freeing gigabytes is slow enough to be done here too.
      return wanted.generate(seed);
    };
    ahead_.push_back(
        std::async(std::launch::async, generate, waiting_.front(), std::exchange(current_, {})));
  }
}

}  // namespace serrate::detail::benchmarks
