#include "engines.hpp"

#include <utility>

namespace serrate::detail::python {
namespace {

constexpr std::size_t most_engines = 32;

}  // namespace

Lease IdleEngines::take(std::uintptr_t stream) {
  for (std::size_t place = idle_.size(); place-- > 0;) {
    if (idle_[place].stream == stream) return remove(place);
  }
  return {stream, {}, nullptr};
}

void IdleEngines::give(Lease lease) {
  Arena& scratch = lease.engine->arena();
  if (scratch.peak() > most_bytes_) scratch.release();
  idle_.push_back(std::move(lease));
  while (idle_.size() > most_engines || bytes() > most_bytes_) remove(0);
}

void IdleEngines::clear() {
  while (!idle_.empty()) remove(0);
}

std::size_t IdleEngines::bytes() const {
  std::size_t sum = 0;
  for (const Lease& lease : idle_) sum += lease.engine->arena().peak();
  return sum;
}

// Dropping a lease may run Python, and so another thread: it leaves the list first.
Lease IdleEngines::remove(std::size_t place) {
  Lease lease = std::move(idle_[place]);
  idle_.erase(idle_.begin() + static_cast<std::ptrdiff_t>(place));
  return lease;
}

}  // namespace serrate::detail::python
