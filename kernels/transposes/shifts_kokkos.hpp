// What shifts_host.hpp describes, on a Kokkos space.
#pragma once

#include <serrate/kernels/transposes/nearby.hpp>
#include <serrate/kernels/transposes/table.hpp>

namespace serrate::detail {

struct Survey {
  Index tallest;
  Range rows;
};

/// If no group fills a bitmap, each item looks at the rows above it, and the slots, which may be
/// far more than the items, cost nothing. False if one does. Blocks.
static bool count_lacking_by_items(KokkosEngine& engine, Window<Index> lacking, Out<Index> skipped,
                                   In<Index> offsets, In<Index> groups, Index count) {
  if (offsets.size() > count * bitmap_rows) return false;
  const ScratchScope scope(engine);
  const Out<Survey> survey = engine.scratch<Survey>(1);
  const auto height = SERRATE_LAMBDA(Index /*group*/, ListBounds rows) { return rows.items(); };
  const auto note = SERRATE_LAMBDA(Index tallest) {
    survey.store(0, Survey{tallest, {groups[0], groups[count]}});
  };
  reduce(engine, over(Lists(groups, count)), height, Greatest<>{}, note);
  const Survey all = engine.read(survey, 0);
  const Index rows = distance(all.rows.begin, all.rows.end);
  if (all.tallest >= bitmap_rows || rows == 0 || rows >= offsets.size()) return false;
  const Window<const Index> own = offsets.subspan(all.rows.begin, rows + 1);
  if (own.size() == 0) return true;

  const Out<Byte> above = engine.scratch<Byte>(rows);
  const auto from_zero = SERRATE_LAMBDA(Index /*group*/) { return Progression{0, 1}; };
  for_each_item(engine, items_of(groups, count), from_zero, above);
  const auto lacking_among = SERRATE_LAMBDA(Index end, Index earlier, Index column) {
    int lacks = 0;
    Index stop = own[end];
    SERRATE_NO_UNROLL
    for (const Index* start = own.data() + end; start > own.data() + greater(end - earlier, 0);) {
      const Index next = stop;
      stop = load(--start);
      lacks += wrapping_subtract(next, stop) <= column ? 1 : 0;
    }
    return lacks;
  };
  const Window<const Byte> heights = as_source(above);
  const auto store = SERRATE_LAMBDA(Place item) {
    const int lacks = lacking_among(item.list, heights[item.list], item.rank);
    skipped.store_when(item.rank < lacking.size(), item.position, lacks);
  };
  for_each_item(engine, ItemsOf<Window<const Index>>{own, skipped.size()}, store);
  const auto close = SERRATE_LAMBDA(Index column) {
    lacking.store(column, lacking_among(rows, distance(groups[count - 1], groups[count]), column));
  };
  map(engine, over(lacking.size()), close);
  return true;
}

[[maybe_unused]] static void count_lacking(KokkosEngine& engine, Window<Index> lacking,
                                           Out<Index> skipped, In<Index> offsets,
                                           In<Index> group_offsets, Index groups) {
  if (count_lacking_by_items(engine, lacking, skipped, offsets, group_offsets, groups)) return;
  count_lacking_in_bitmaps(engine, lacking, skipped, offsets, group_offsets, groups);
}

[[maybe_unused]] static void gather_transposed(KokkosEngine& engine, Out<Index> out,
                                               In<Index> items, Window<const Index> positions) {
  const Window<Index> slots = out.subspan(0, positions.size());
  const auto gather = SERRATE_LAMBDA(Index i, Index position) { slots.store(i, items[position]); };
  if (slots.size() == positions.size()) visit_nearby(engine, positions, items.size(), gather);
}

}  // namespace serrate::detail
