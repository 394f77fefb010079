// An index that fails leaves its slots untouched, which awkward's tests expect of these kernels.
#include <serrate/kernels/slicing_indices.hpp>

#include <array>
#include <atomic>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::list_array {
namespace {

/// One list, loaded before anything is stored.
class List {
 public:
  template <class Offset>
  SERRATE_FUNCTION List(const Bounds<Offset>& bounds, Index i)
      : number_(i), start_(bounds.start(i)), stop_(bounds.stop(i)), size_(bounds.size(i)) {}

  [[nodiscard]] SERRATE_FUNCTION Index position_of(Index at) const {
    return wrapping_add(start_, rank_of(at));
  }

  [[nodiscard]] SERRATE_FUNCTION Check check_item(Index at) const {
    const bool found = has_rank(from_end_if_negative(at, size_), size_);
    return found ? pass : fail(Error::index_out_of_range, number_, at);
  }

  [[nodiscard]] SERRATE_FUNCTION Check check_bounds(Index content_size) const {
    // One test for both errors, which a GPU needs no branch for.
    const bool failed = (stop_ < start_) | ((stop_ > content_size) & (start_ != stop_));
    const Error error = stop_ < start_ ? Error::stops_before_starts : Error::stops_beyond_content;
    return failed ? fail(error, number_) : pass;
  }

  [[nodiscard]] SERRATE_FUNCTION Check check(Index at, Index content_size) const {
    const Check bounds = check_bounds(content_size);
#ifdef SERRATE_ON_DEVICE
    const Check item = check_item(at);
    return bounds.failed() ? bounds : item;
#else
    // One test of sign bits, since the host would branch on each comparison.
    const Index rank = rank_of(at);
    const Index failed = rank | ~wrapping_subtract(rank, size_) | size_ | -Index{stop_ < start_} |
                         -Index{stop_ > content_size};
    if (failed >= 0) return pass;
    const Error error = stop_ < start_ ? Error::stops_before_starts : Error::stops_beyond_content;
    return bounds.failed() ? fail(error, number_) : fail(Error::index_out_of_range, number_, at);
#endif
  }

 private:
  [[nodiscard]] SERRATE_FUNCTION Index rank_of(Index at) const {
#ifdef SERRATE_ON_DEVICE
    return from_end_if_negative(at, size_);
#else
    return wrapping_add(at, size_ & (at >> 63));
#endif
  }

  Index number_;
  Index start_;
  Index stop_;
  Index size_;
};

#ifndef SERRATE_FOR_DEVICE

/// For a few indices, checks each list once and stages its positions as one block, of which the
/// next list overwrites the excess. False if there are more indices, or if a check fails.
template <class Offset>
bool pick_in_blocks(HostEngine& engine, Window<Index> carry, Window<Index> advanced,
                    Bounds<Offset> bounds, Window<const Index> picks, Index content_size) {
  const Index columns = picks.size();
  if (columns > fill_width) return false;
  std::array<Index, fill_width> ats{};
  Index farthest = 0;  // Every list must have this rank, from one end or the other.
  for (Index k = 0; k < columns; ++k) {
    ats[k] = picks[k];
    farthest = greater(farthest, picks[k] < 0 ? ~picks[k] : picks[k]);
  }
  const Destination to(engine, Outputs<Window<Index>, 2>{{carry, advanced}}, carry.size());
  std::atomic<bool> passed = true;
  for_ranges(engine, "pick", bounds.count(), columns, [=, &passed](Index begin, Index end) {
    auto stream = to.template stream_from<host_tile + fill_width>(begin * columns);
    for (Index first = begin; first < end; first += host_tile / columns) {
      const Index rows = lesser(host_tile / columns, end - first);
      prepare_tile(bounds, first, rows);
      for (Index k = 0; k < rows; ++k) {
        const List list(bounds, first + k);
        if (list.check(farthest, content_size).failed()) return passed.store(false);
        SERRATE_UNROLL_BY(1)
        for (Index column = 0; column < fill_width; ++column) {
          stage_result(stream, k * columns + column,
                       together(list.position_of(ats[column]), column));
        }
      }
      stream.put(rows * columns);
    }
  });
  return passed;
}

#endif

}  // namespace

template <class Engine, OffsetType Offset>
void getitem_next_at(Engine& engine, Out<Index> carry, In<Offset> starts, In<Offset> stops,
                     Index lists, Index at) {
  const Bounds bounds(starts, stops, lists);
  const auto pick = SERRATE_LAMBDA(Index i) {
    const List list(bounds, i);
    return checked(list.position_of(at), list.check_item(at));
  };
  checked_map(engine, bounds.count(), storing(reading(engine, pick, bounds), carry));
}
SERRATE_COMPILE(getitem_next_at, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_next_array(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                        In<Offset> starts, In<Offset> stops, In<Index> index, Index lists,
                        Index index_size, Index content_size) {
  const Bounds bounds(starts, stops, lists);
  if (bounds.count() == 0) return;
  const Window<const Index> picks = index.subspan(0, within(index_size, index));
  if (rows_within(bounds.count(), picks.size(), carry, new_advanced) < bounds.count()) {
    // Either there are no indices, or the call fails and what is left to find is its error.
    const auto check = SERRATE_LAMBDA(Index i) {
      const List list(bounds, i);
      Check outcome = list.check_bounds(content_size);
      for (Index k = 0; k < picks.size() && !outcome.failed(); ++k) {
        outcome = list.check_item(picks[k]);
      }
      return outcome;
    };
    return checked_map(engine, bounds.count(), check);
  }
  const auto pick = SERRATE_LAMBDA(Index /*cell*/, Index i, Index column) {
    const List list(bounds, i);
    const Index at = picks[column];
    return checked(together(list.position_of(at), column), list.check(at, content_size));
  };
  const Index cells = bounds.count() * picks.size();
  const Window<Index> positions = carry.subspan(0, cells);
  const Window<Index> columns = new_advanced.subspan(0, cells);
#ifndef SERRATE_FOR_DEVICE
  if (pick_in_blocks(engine, positions, columns, bounds, picks, content_size)) return;
#endif
  checked_grid_map(engine, cells, picks.size(), storing(pick, positions, columns));
}
SERRATE_COMPILE(getitem_next_array, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_next_array_advanced(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                                 In<Offset> starts, In<Offset> stops, In<Index> index,
                                 In<Index> advanced, Index lists, Index content_size) {
  const Bounds bounds(starts, stops, lists);
  const auto pick = SERRATE_LAMBDA(Index i) {
    const List list(bounds, i);
    const Index at = index[advanced[i]];
    return checked(together(list.position_of(at), i), list.check(at, content_size));
  };
  checked_map(engine, bounds.count(), storing(pick, carry, new_advanced));
}
SERRATE_COMPILE(getitem_next_array_advanced, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array
