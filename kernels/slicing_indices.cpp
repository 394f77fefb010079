// An index that fails leaves its slots untouched, which awkward's tests expect of these kernels.
#include <serrate/kernels/slicing_indices.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::list_array {
namespace {

/// The position of item `at` of list `i`, and whether it has one.
struct Pick {
  Index i;
  ListBounds list;
  Index at;

  /// By the sign bit, since indices of both signs come at random.
  [[nodiscard]] SERRATE_FUNCTION Index rank() const {
    return wrapping_add(at, list.size & (at >> 63));
  }
  [[nodiscard]] SERRATE_FUNCTION Index position() const { return wrapping_add(list.start, rank()); }

  [[nodiscard]] SERRATE_FUNCTION Check check_item() const {
    return has_rank(rank(), list.size) ? pass : fail(Error::index_out_of_range, i, at);
  }

  /// One test for both errors, which needs no branch.
  [[nodiscard]] SERRATE_FUNCTION Check check_list(Index content_size) const {
    const Error error =
        list.is_reversed() ? Error::stops_before_starts : Error::stops_beyond_content;
    const bool failed =
        list.is_reversed() | ((list.stop > content_size) & (list.start != list.stop));
    return failed ? fail(error, i) : pass;
  }

  [[nodiscard]] SERRATE_FUNCTION Check check(Index content_size) const {
    const Index failed = rank() | ~wrapping_subtract(rank(), list.size) | list.size |
                         -Index{list.is_reversed()} | -Index{list.stop > content_size};
    const Check bounds = check_list(content_size);
    if (failed >= 0) return pass;
    return bounds.failed() ? bounds : fail(Error::index_out_of_range, i, at);
  }
};

}  // namespace

template <class Engine, OffsetType Offset>
void getitem_next_at(Engine& engine, Out<Index> carry, In<Offset> starts, In<Offset> stops,
                     Index lists, Index at) {
  const auto position = SERRATE_LAMBDA(Index i, ListBounds list) {
    const Pick pick{i, list, at};
    return checked(pick.position(), pick.check_item());
  };
  map(engine, over(Lists(starts, stops, lists)), position, carry);
}
SERRATE_COMPILE(getitem_next_at, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_next_array(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                        In<Offset> starts, In<Offset> stops, In<Index> index, Index lists,
                        Index index_size, Index content_size) {
  const Lists all(starts, stops, lists);
  if (all.size() == 0) return;
  const Window<const Index> ats = first_items(index, index_size);
  if (rows_within(all.size(), ats.size(), carry, new_advanced) < all.size()) {
    // Either there are no indices, or the call fails and what is left to find is its error.
    const auto check = SERRATE_LAMBDA(Index i, ListBounds list) {
      Check outcome = Pick{i, list, 0}.check_list(content_size);
      for (Index k = 0; k < ats.size() && !outcome.failed(); ++k) {
        outcome = Pick{i, list, ats[k]}.check_item();
      }
      return outcome;
    };
    return map(engine, over(all), check);
  }

  const auto position = SERRATE_LAMBDA(Index i, Index column, ListBounds list) {
    const Pick pick{i, list, ats[column]};
    return checked(together(pick.position(), column), pick.check(content_size));
  };
  map(engine, Grid(over(all), ats.size()), position, carry, new_advanced);
}
SERRATE_COMPILE(getitem_next_array, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_next_array_advanced(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                                 In<Offset> starts, In<Offset> stops, In<Index> index,
                                 In<Index> advanced, Index lists, Index content_size) {
  const auto position = SERRATE_LAMBDA(Index i, ListBounds list) {
    const Pick pick{i, list, index[advanced[i]]};
    return checked(together(pick.position(), i), pick.check(content_size));
  };
  map(engine, over(Lists(starts, stops, lists)), position, carry, new_advanced);
}
SERRATE_COMPILE(getitem_next_array_advanced, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array
