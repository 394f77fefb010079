// Threads for preparing large inputs. They are not Kokkos', so any thread may use them.
#pragma once

#include <cstddef>
#include <functional>

#include <serrate/core/types.hpp>

namespace serrate::detail::harness {

/// Cuts `[0, count)` at fixed places and calls `visit(begin, end)` for each piece: in order in the
/// calling thread, unless there are millions of items.
void in_pieces(Index count, const std::function<void(Index, Index)>& visit);

void copy_bytes(void* to, const void* from, std::size_t bytes);

}  // namespace serrate::detail::harness
