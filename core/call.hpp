// What the forwarding layers of the reference and of the parallel kernels share.
#pragma once

#include <algorithm>
#include <span>
#include <type_traits>

#include <serrate/core/span.hpp>

namespace serrate::detail {

/// The span for a caller's buffer: an input if its items are const, else one that can be either.
template <class T>
auto make_span(T* data, std::size_t size, Fault fault) {
  if constexpr (std::is_const_v<T>) {
    return In<std::remove_const_t<T>>(data, static_cast<Index>(size), fault);
  } else {
    return InOut<T>(data, static_cast<Index>(size), fault);
  }
}

/// A caller's table of buffers of `T`, which becomes whichever kind of table the kernel takes.
template <class T>
class AnyTable {
 public:
  /// `rows` is where the kernel reads what `host_rows` holds.
  AnyTable(In<Extent> rows, std::span<const Extent> host_rows) : rows_(rows) {
    for (const Extent& row : host_rows) summary_.longest = std::max(summary_.longest, row.size);
    std::copy_n(host_rows.begin(), lesser(host_rows.size(), TableSummary::leading_rows),
                summary_.leading);
  }

  operator Table<In<std::remove_const_t<T>>>() const { return {rows_, summary_}; }
  operator Table<Out<std::remove_const_t<T>>>() const {
    static_assert(!std::is_const_v<T>, "this kernel writes to the buffers of its table");
    return {rows_, summary_};
  }

 private:
  In<Extent> rows_;
  TableSummary summary_;
};

}  // namespace serrate::detail
