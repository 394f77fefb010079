// The engines and the memory with which the host runs plans.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <serrate/plans/run/block_cache.hpp>

#include "space.hpp"

namespace serrate::detail::python {

/// The workers of one run stay for the next. The GIL guards them.
class HostPlaces {
 public:
  void lend(const PlaceRequest& request, const UsePlace& use);

  [[nodiscard]] std::size_t bytes() const;
  void clear() { idle_.clear(); }

 private:
  struct Worker {
    HostEngine engine;
    plans::BlockCache blocks;
  };

  std::vector<std::unique_ptr<Worker>> idle_;
};

}  // namespace serrate::detail::python
