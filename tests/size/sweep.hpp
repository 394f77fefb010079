// Writes and checks billions of items where they are, in plain Kokkos and with none of the
// primitives that are being tested.
#pragma once

#include <vector>

#include <serrate/catalog/item_type.hpp>
#include <serrate/core/types.hpp>

namespace serrate::detail::size {

/// Items `begin` to `end` of a buffer. With `p` terms, item `begin + k` has the value
/// `terms[k % p].first + k / p * terms[k % p].step`.
struct Stretch {
  struct Term {
    Index first;
    Index step;
  };

  void* data;
  catalog::Type type;  ///< Of one byte, four or eight.
  Index begin;
  Index end;
  std::vector<Term> terms;
};

void write(bool on_device, const Stretch& stretch);

/// The first position that has another value, or `none`.
Index first_wrong(bool on_device, const Stretch& stretch);

}  // namespace serrate::detail::size
