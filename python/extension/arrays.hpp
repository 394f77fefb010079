// Reads where NumPy and CuPy arrays are and what they hold, without copying them.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>

#include <serrate/core/types.hpp>

namespace serrate::detail::python {

namespace nb = nanobind;

struct Array {
  void* data;
  Index size;
  char kind;  ///< NumPy's `dtype.kind`; 0 for items of the other byte order.
  Index item_bytes;
  bool contiguous;
  bool writable;
};

/// Loads NumPy's C interface, which the functions below need.
void import_numpy();

/// Nothing if `object` is not a NumPy array.
std::optional<Array> numpy_array(nb::handle object);

/// Nothing if `object` is not a CuPy array. Throws unless its items are on `device`.
std::optional<Array> cupy_array(nb::handle object, int device);

}  // namespace serrate::detail::python
