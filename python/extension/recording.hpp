#pragma once

#include "turn.hpp"

namespace serrate::detail::python {

/// Adds graphs, columns and the steps of plans/recording.hpp to a module; fusion/steps.pyi
/// describes them. Only the host module has them, and the CUDA module runs its columns too.
void bind_recording(Module& module);

}  // namespace serrate::detail::python
