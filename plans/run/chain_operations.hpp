// Which of the caller's functions a chain can stand in for.
#pragma once

#include <optional>

#include <serrate/kernels/chains/chain.hpp>
#include <serrate/plans/action.hpp>

namespace serrate::detail::plans {

/// The operation for one of NumPy's functions on real numbers or bools, or for "astype".
std::optional<chains::Operation> operation_of(const Function& function);

}  // namespace serrate::detail::plans
