// A kernel of each family, and through them each primitive, on `n` items. Lists mostly have 105
// items, of which the first is the one that is missing or dropped.
#include "large_call.hpp"

namespace serrate::detail::size {
namespace {

constexpr Index size = 105;

Index list_of(Index i) { return i / size; }
Index rank_of(Index i) { return i % size; }
Index is_kept(Index i) { return rank_of(i) != 0 ? 1 : 0; }
Index rank_or_missing(Index i) { return rank_of(i) != 0 ? rank_of(i) : -1; }
Index mirrored(Index i) { return i + size - 1 - 2 * rank_of(i); }
Index thirds(Index i) { return i % 3; }

/// Of the `k`th item that is kept.
Index kept_list(Index k) { return k / (size - 1); }
Index kept_rank(Index k) { return k % (size - 1) + 1; }
Index kept_position(Index k) { return kept_list(k) * size + kept_rank(k); }

/// The lists of `n` items.
struct Lists {
  explicit Lists(Index n) : count(n / size), kept(n - count) {}

  Index count;
  Index kept;
  Items offsets{count + 1, ramp(size)};
  Items starts{count, ramp(size)};
  Items stops{count, ramp(size, size)};
  Items kept_offsets{count + 1, ramp(size - 1)};
};

TEST_P(Large, Carries) {
  const Lists lists(n);
  const Index count = lists.count;
  const Items carry(
      n, [=](Index i) { return rank_of(i) == 0 ? list_of(i) : count + i - list_of(i) - 1; });
  expect("join_lists", "",
         {lists.offsets, carry, Items(count + 1, ramp(1)), lists.kept_offsets, count, count});
}

TEST_P(Large, Combinations) {
  const Items firsts(n, [](Index i) { return i - (i % 3 == 0 ? 0 : 1); });
  const Items seconds(n, [](Index i) { return i + (i % 3 == 2 ? 0 : 1); });
  expect("RegularArray_combinations_64", "",
         {{firsts, seconds}, just({n, n}), Items(), 2, false, 3, n / 3});
}

TEST_P(Large, Encodings) {
  const Items mask(n, [](Index i) { return (rank_of(i / 8) >> (i % 8)) & 1; });
  expect("pack_bits", "", {Items(n / 8, rank_of), mask, n});
}

TEST_P(Large, Gathers) {
  const Items reversed(n, [](Index i) { return size - 1 - rank_of(i); });
  expect("gather", ":uint8", {reversed, Items(n, rank_of), Items(n, mirrored), n, 0, false});
}

TEST_P(Large, IndexedBuilders) {
  const Items index(n, [](Index i) { return rank_of(i) == 0 ? -1 : i - list_of(i) - 1; });
  const Items mask(n, [](Index i) { return 1 - is_kept(i); });
  expect("IndexedOptionArray_rpad_and_clip_mask_axis1", "", {index, mask, n});
}

TEST_P(Large, IndexedProjection) {
  const Items index(n, rank_or_missing);
  expect("IndexedArray_flatten_nextcarry", ":int32",
         {Items(Lists(n).kept, kept_rank), index, n, size});
}

TEST_P(Large, TheFirstFailure) {
  expect("IndexedArray_validity", ":int32",
         {Items(n - 999, rank_of).then(n, all(-1)), n, size, false},
         {Error::index_negative, n - 999});
}

TEST_P(Large, IndexedReduce) {
  const Items shifts(Lists(n).kept, [](Index k) { return kept_list(k) + 1; });
  expect("IndexedArray_reduce_next_nonlocal_nextshifts_64", ":int32",
         {shifts, Items(n, rank_or_missing), n});
}

TEST_P(Large, IndexedUnique) {
  const Index kept = Lists(n).kept;
  const Index total = kept + size - 1;
  expect("IndexedArray_ranges_next_64", ":int32",
         {Items(n, rank_or_missing), just({0, n - size}), just({n, n}), 2, just({0, kept}),
          just({kept, total}), just({total})});
}

TEST_P(Large, ListsScanned) {
  const Items offsets(n + 1, [](Index i) { return i - (i % 3 == 0 ? 0 : 1); });
  expect("ListArray_compact_offsets", ":int32", {offsets, Items(n, all(0)), Items(n, thirds), n});
}

TEST_P(Large, ListsOneExpanded) {
  expect("ListArray_localindex", "", {Items(n, ramp(1)), just({0, n}), 1});
}

TEST_P(Large, ListsPadding) {
  const Index lists = n / size;
  const Items index(n, [](Index i) { return rank_of(i) < 99 ? 99 * list_of(i) + rank_of(i) : -1; });
  expect("ListOffsetArray_rpad_axis1", "", {index, Items(lists + 1, ramp(99)), lists, size});
}

TEST_P(Large, MaskedCompacted) {
  expect("ByteMaskedArray_getitem_nextcarry", "",
         {Items(Lists(n).kept, kept_position), Items(n, is_kept), n, true});
}

TEST_P(Large, MaskedCounted) {
  expect("ByteMaskedArray_numnull", "", {just({Lists(n).kept}), Items(n, is_kept), n, false});
}

TEST_P(Large, MaskedBits) {
  const Items mask(n, [](Index i) { return (rank_of(i / 8) >> (i % 8)) & 1; });
  expect("BitMaskedArray_to_ByteMaskedArray", "",
         {mask, Items(n / 8, rank_of), n / 8, false, true});
}

TEST_P(Large, MaskedSlices) {
  const Items repeated(n, [](Index i) { return rank_of(i) == 0 ? -1 : i; });
  expect("missing_repeat", "", {repeated, Items(size, rank_or_missing), size, n / size, size});
}

TEST_P(Large, Masks) {
  const Lists lists(n);
  expect("mask_lists", "",
         {Items(lists.kept, kept_position), lists.kept_offsets, Items(n, is_kept), n, lists.offsets,
          lists.count + 1});
}

TEST_P(Large, Offsets) {
  const Lists lists(n);
  expect("repeat", "", {Items(n, list_of), Items(), lists.offsets, lists.count, true});
}

TEST_P(Large, PlumbingPositions) {
  const Lists lists(n);
  expect("ListOffsetArray_reduce_local_nextparents_64", "",
         {Items(n, list_of), lists.offsets, lists.count, n});
}

TEST_P(Large, PlumbingTranspose) {
  constexpr Index rows = 104;
  const Lists lists(n);
  const Index groups = lists.count / rows;
  const Index slots = groups * size;
  const Items carry(n,
                    [](Index i) { return i - i % period + i % rows * size + i % period / rows; });
  expect("ListOffsetArray_reduce_nonlocal_preparenext_64", "",
         {carry, Items(slots + 1, ramp(rows)), n, just({slots - 1}), Items(slots, ramp(1)), slots,
          Items(), lists.offsets, lists.count, Items(groups + 1, ramp(rows)), groups, size});
}

TEST_P(Large, ReducersComplexExtrema) {
  const Items parts = Items(2 * (n - 5), thirds).then(2 * n, all(9));
  expect("reduce_argmax_complex", "float32", {just({n - 5}), parts, just({0, n}), 1});
}

TEST_P(Large, ReducersCounts) {
  expect("reduce_countnonzero", ":int8",
         {just({Lists(n).kept}), Items(n, rank_of), just({0, n}), 1});
}

TEST_P(Large, ReducersAListForEachItem) {
  expect("reduce_sum_bool", ":int8",
         {Items(n, is_kept), Items(n, rank_of), Items(n + 1, ramp(1)), n});
}

TEST_P(Large, ReducersExtrema) {
  const Items items = Items(n - 5, rank_of).then(n, all(size));
  expect("reduce_argmax", ":int8", {just({n - 5}), items, just({0, n}), just({0}), 1});
}

TEST_P(Large, ReducersMoments) {
  expect("reduce_sumofsquares", ":int8", {just({n / 3 * 5}), Items(n, thirds), just({0, n}), 1});
}

TEST_P(Large, ReducersProducts) {
  const Items items = Items(1, all(3)).then(n - 5, all(1)).then(n, all(2));
  expect("reduce_prod", "products:int64 items:int8", {just({96}), items, just({0, n}), 1});
}

TEST_P(Large, ReducersSums) {
  const std::string types = "sums:int64 items:int8";
  expect("reduce_sum", types, {just({n}), Items(n, thirds), just({0, n}), 1});
  const Lists lists(n);
  const Items sums(lists.count, [](Index list) { return size * (list % 13); });
  const Items items(n, [](Index i) { return list_of(i) % 13; });
  expect("reduce_sum", types, {sums, items, lists.offsets, lists.count});
}

TEST_P(Large, SlicingIndices) {
  const Lists lists(n);
  expect("ListArray_getitem_next_array", "",
         {Items(n, mirrored), Items(n, rank_of), lists.starts, lists.stops,
          Items(size, ramp(-1, -1)), lists.count, size, n});
}

TEST_P(Large, SlicingJagged) {
  const Lists lists(n);
  expect(
      "ListArray_getitem_jagged_apply", "",
      {lists.offsets, Items(n, mirrored), Items(lists.count, all(0)), Items(lists.count, all(size)),
       lists.count, Items(size, ramp(-1, -1)), size, lists.starts, lists.stops, n});
}

TEST_P(Large, SlicingMasks) {
  const Lists lists(n);
  expect("ListOffsetArray_getitem_boolmask", "",
         {lists.kept_offsets, Items(lists.kept, kept_rank), Items(n, is_kept), lists.offsets,
          lists.count, lists.kept});
}

TEST_P(Large, SlicingRanges) {
  const Lists lists(n);
  expect(
      "ListArray_getitem_next_range", "",
      {lists.offsets, Items(n, mirrored), lists.starts, lists.stops, lists.count, none, none, -1});
}

TEST_P(Large, SlicingRegular) {
  expect("RegularArray_getitem_next_range", "",
         {Items(n, mirrored), size - 1, -1, n / size, size, size});
}

TEST_P(Large, SortingShortLists) {
  const Items sorted(n, [](Index i) { return i % 7 + i / 7 % 13; });
  const Items items(n, [](Index i) { return 3 * i % 7 + i / 7 % 13; });
  expect("sort", ":int8", {sorted, items, n, Items(n / 7 + 1, ramp(7)), n / 7 + 1, true, true});
}

TEST_P(Large, SortingOneList) {
  const Items sorted = Items(n / 3, all(0)).then(n / 3 * 2, all(1)).then(n, all(2));
  expect("sort", ":int8", {sorted, Items(n, thirds), n, just({0, n}), 2, true, true});
}

TEST_P(Large, SortingUnique) {
  const Lists lists(n);
  const Formula doubled = [](Index i) { return greater(rank_of(i), 1); };
  expect("unique_ranges", ":int8",
         {{Items(n, doubled), Items(lists.kept, kept_rank).then(n, doubled)},
          lists.offsets,
          lists.count + 1,
          lists.kept_offsets});
}

// Of each eight strings of 15 bytes, the second repeats the first.
TEST_P(Large, StringsOrder) {
  const Index strings = n / 15;
  const Index kept = strings / 8 * 7;
  const Formula doubled = [](Index i) { return greater(i / 15 % 8, 1); };
  const Items unique = Items(15 * kept, [](Index i) { return i / 15 % 7 + 1; }).then(n, doubled);
  expect("NumpyArray_unique_strings", "",
         {{Items(n, doubled), unique},
          Items(strings + 1, ramp(15)),
          strings + 1,
          Items(kept + 1, ramp(15)),
          just({kept + 1})});
}

TEST_P(Large, StringsPadding) {
  const Lists lists(n);
  expect("NumpyArray_utf8_to_utf32_padded", "",
         {Items(n, rank_of), lists.offsets, lists.count + 1, size, Items(n, rank_of)});
}

TEST_P(Large, UnionsContents) {
  const Index kept = Lists(n).kept;
  expect("UnionArray_project", ":int32",
         {just({kept}), Items(kept, kept_rank), Items(n, is_kept), Items(n, rank_of), n, 1});
}

TEST_P(Large, UnionsFill) {
  const Items tags(n, [](Index i) { return rank_of(i) + 3; });
  expect("UnionArray_filltags", "", {tags, 0, Items(n, rank_of), n, 3});
}

TEST_P(Large, UnionsRanks) {
  const Lists lists(n);
  const Items index(n, [](Index i) { return rank_of(i) == 0 ? list_of(i) : i - list_of(i) - 1; });
  expect("UnionArray_regular_index", "index:int64 counts:int64 tags:int8",
         {index, just({lists.count, lists.kept}), 2, Items(n, is_kept), n});
}

}  // namespace
}  // namespace serrate::detail::size
