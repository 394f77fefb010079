#pragma once

#include <vector>

#include "results.hpp"

namespace serrate::detail::benchmarks {

/// The results of several runs as one. A later measurement replaces an earlier one of the same
/// benchmark, size, space and form. A row without the reference or awkward-cpp as a rival gets it
/// from a row that differs only in its space. Throws std::runtime_error if the seeds differ.
Results merge(const std::vector<Results>& parts);

}  // namespace serrate::detail::benchmarks
