// Reuses the large buffers that NumPy frees. The system would take their pages back, and each new
// array would fault them in again, which is a third of the time of many analyses.
#pragma once

#include <cstddef>

namespace serrate::detail::python {

/// Puts the recycler into NumPy's default allocator, for all threads, or takes it out. Both work
/// on blocks of `malloc`, so either may free what the other gave. A handler of the user's stays.
void set_recycling(bool is_on);

std::size_t recycled_bytes();
void release_recycled();

}  // namespace serrate::detail::python
