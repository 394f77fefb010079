#include "sweep.hpp"

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace serrate::detail::size {
namespace {

using catalog::Type;

/// Each worker takes `length` items. `lanes` workers interleave theirs, as a GPU likes.
struct Sweep {
  void* data;
  Type type;
  std::size_t width;
  Index begin;
  Index count;
  const Stretch::Term* terms;
  Index period;
  Index lanes;
  Index length;
  bool writing;

  template <class T>
  KOKKOS_FUNCTION void visit(Index worker, Index& wrong) const {
    const Sweep own = *this;  // Stores of bytes might change the members, for all a compiler knows.
    T* const items = static_cast<T*>(data) + begin;
    const Index first = worker / lanes * lanes * length + worker % lanes;
    const Index end = Kokkos::min(count, first + lanes * length);
    Index turn = first / period;
    Index place = first % period;
    for (Index k = first; k < end; k += own.lanes) {
      const auto value = static_cast<T>(own.terms[place].first + turn * own.terms[place].step);
      if (own.writing) {
        items[k] = value;
      } else if (items[k] != value) {
        wrong = Kokkos::min(wrong, begin + k);
        return;
      }
      for (place += own.lanes; place >= own.period; place -= own.period) ++turn;
    }
  }

  KOKKOS_FUNCTION void operator()(Index worker, Index& wrong) const {
    if (type == Type::float32) return visit<float>(worker, wrong);
    if (type == Type::float64) return visit<double>(worker, wrong);
    if (width == 1) return visit<std::uint8_t>(worker, wrong);
    if (width == 4) return visit<std::uint32_t>(worker, wrong);
    visit<Index>(worker, wrong);
  }
};

template <class Space>
Index sweep_in(const Stretch& stretch, bool writing) {
  constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
  const Index lanes = on_host ? 1 : 256;
  const Index length = on_host ? 65536 : 64;
  const Index count = stretch.end - stretch.begin;
  const Kokkos::View<const Stretch::Term*, Kokkos::HostSpace> given(stretch.terms.data(),
                                                                    stretch.terms.size());
  const Kokkos::View<Stretch::Term*, Space> terms("terms", given.size());
  Kokkos::deep_copy(terms, given);

  const Sweep sweep{stretch.data, stretch.type, catalog::size_of(stretch.type),   stretch.begin,
                    count,        terms.data(), static_cast<Index>(terms.size()), lanes,
                    length,       writing};
  const Index workers = (count / (lanes * length) + 1) * lanes;
  Index wrong = none;
  Kokkos::parallel_reduce("sweep", Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(0, workers),
                          sweep, Kokkos::Min<Index>(wrong));
  return wrong;
}

Index sweep(bool on_device, const Stretch& stretch, bool writing) {
  if (on_device) return sweep_in<Kokkos::DefaultExecutionSpace>(stretch, writing);
  return sweep_in<Kokkos::DefaultHostExecutionSpace>(stretch, writing);
}

}  // namespace

void write(bool on_device, const Stretch& stretch) { sweep(on_device, stretch, true); }

Index first_wrong(bool on_device, const Stretch& stretch) {
  return sweep(on_device, stretch, false);
}

}  // namespace serrate::detail::size
