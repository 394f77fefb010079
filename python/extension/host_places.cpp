#include "host_places.hpp"

#include <utility>

#include "pool.hpp"

namespace serrate::detail::python {
namespace {

/// An engine whose scratch has grown beyond this, on a large row, does not keep it.
constexpr std::size_t kept_scratch_bytes = std::size_t{8} << 20;

}  // namespace

void HostPlaces::lend(const PlaceRequest& request, const UsePlace& use) {
  Pool& pool = Pool::instance();
  HostEngine with_threads(&pool);
  std::vector<std::unique_ptr<Worker>> workers = std::exchange(idle_, {});
  workers.resize(static_cast<std::size_t>(pool.count()));
  plans::Place place{
      {}, &pool, plans::Worker{&with_threads, request.allocate, true}, request.allocate};
  for (std::unique_ptr<Worker>& worker : workers) {
    if (!worker) worker = std::make_unique<Worker>();
    const auto allocate = [&blocks = worker->blocks](std::size_t bytes) {
      return blocks.allocate(bytes);
    };
    place.workers.push_back({&worker->engine, allocate});
  }
  use(place);

  for (const std::unique_ptr<Worker>& worker : workers) {
    if (worker->engine.arena().peak() > kept_scratch_bytes) worker->engine.arena().release();
  }
  idle_ = std::move(workers);
}

std::size_t HostPlaces::bytes() const {
  std::size_t sum = 0;
  for (const std::unique_ptr<Worker>& worker : idle_) {
    sum += worker->blocks.idle_bytes() + worker->engine.arena().peak();
  }
  return sum;
}

}  // namespace serrate::detail::python
