// Threads and memory for preparing large inputs. The threads are not Kokkos', so any thread may use
// them.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <serrate/core/types.hpp>

namespace serrate::detail::harness {

/// Cuts `[0, count)` at fixed places and calls `visit(begin, end)` for each piece: in order in the
/// calling thread, unless there are millions of items.
void in_pieces(Index count, const std::function<void(Index, Index)>& visit);

void copy_bytes(void* to, const void* from, std::size_t bytes);

/// Asks for huge pages under a large block that is not yet written, as NumPy does. Otherwise page
/// faults take most of the time of filling it.
void prefer_huge_pages(void* block, std::size_t bytes);

/// An empty vector with room for `count` items, on huge pages if they are many.
template <class T>
std::vector<T> with_room(Index count) {
  std::vector<T> items;
  items.reserve(static_cast<std::size_t>(count));
  prefer_huge_pages(items.data(), items.capacity() * sizeof(T));
  return items;
}

/// The same, filled with zeros.
template <class T>
std::vector<T> zeroed(Index count) {
  std::vector<T> items = with_room<T>(count);
  items.resize(static_cast<std::size_t>(count));
  return items;
}

}  // namespace serrate::detail::harness
