// CUB's device-wide algorithms, as rivals of the kernels that do the same work.
#pragma once

#include <functional>

#include <serrate/catalog/catalog.hpp>

namespace serrate::detail::benchmarks {

#ifdef SERRATE_HAS_CUB
inline constexpr bool has_cub = true;
#else
inline constexpr bool has_cub = false;
#endif

/// A call of CUB on the device buffers of a benchmark, which waits, and throws if it fails. It has
/// its temporary storage in hand and checks no input. Empty if CUB has no such algorithm, or for
/// types other than int64 offsets with floating items. Binding spoils the output, so that a call
/// that writes nothing cannot agree. Defined only if `has_cub`.
std::function<void()> bind_cub(const catalog::Kernel& kernel,
                               const catalog::Specialisation& specialisation,
                               catalog::Arguments arguments);

}  // namespace serrate::detail::benchmarks
