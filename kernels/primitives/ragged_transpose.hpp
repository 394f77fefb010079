// Works down the columns of a ragged table whose rows come in groups, in time linear in the rows,
// the items and the slots (groups times columns), however unequal the rows are.
//
// The columns are cut into bands, each a fixed factor wider than the one before. A band lists only
// the rows that reach it, so its table of rows by columns is within that factor of their items.
#pragma once

#include <array>
#include <cstdint>

#ifdef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/device/bands.hpp>
#else
#include <serrate/kernels/primitives/host/bands.hpp>
#endif

namespace serrate::detail {

struct BandSize {
  Index rows;
  Index bundles;
};

/// Gives the first band the offsets of its bundles, and returns how many there are. Blocks.
template <class Engine>
static Index open_first_band(Engine& engine, Band& result) {
  const Band band = result;
  const Index groups = band.groups.size() - 1;
  const Fault fault = engine.fault();
  const auto bundles_of = SERRATE_LAMBDA(Index group) {
    const Range rows = band.rows_of(group);
    if (rows.end == 0 && band.groups[group] < band.groups[group + 1]) fault.raise();
    return (rows.end - rows.begin) / bundle_rows;
  };
  const In<Index> bundles = running_offsets(engine, groups, bundles_of);
  result.bundles = bundles.subspan(0, groups + 1);
  return engine.read(bundles, groups);
}

/// Turns `result` into the band to its right, as `open_first_band` leaves the first. Blocks.
template <class Engine>
static Index open_next_band(Engine& engine, Band& result) {
  const Band band = result;
  const Index column = band.first_column + band.columns;
  const Index count = band.groups.size() - 1;
  const auto reaches = SERRATE_LAMBDA(Index row) { return band.size_of(row) > column; };
  const Ranks kept = rank(engine, band.starts.size(), reaches);
  const Out<Index> groups = engine.template scratch<Index>(count + 1);
  const Out<Index> bundles = engine.template scratch<Index>(count + 1);
  const Out<BandSize> found = engine.template scratch<BandSize>(1);
  const auto bundles_of = SERRATE_LAMBDA(Index group) {
    return distance(kept.before(band.groups[group]), kept.before(band.groups[group + 1])) /
           bundle_rows;
  };
  const auto open = SERRATE_LAMBDA(Index group, Index before) {
    groups.store(group, kept.before(band.groups[group]));
    bundles.store(group, before);
    if (group == count) found.store(0, BandSize{kept.total(), before});
  };
  scan(engine, count, Add{}, bundles_of, open);
  const BandSize size = engine.read(found, 0);

  const Out<Index> starts = engine.template scratch<Index>(size.rows);
  const Out<Index> stops = engine.template scratch<Index>(size.rows);
  const Out<Index> numbers = engine.template scratch<Index>(size.rows);
  const auto copy = SERRATE_LAMBDA(Index row, Index place) {
    starts.store(place, band.starts[row]);
    stops.store(place, band.stops[row]);
    numbers.store(place, band.number(row));
  };
  compact(engine, kept, copy);
  result = {};
  result.first_column = column;
  result.starts = In<Index>(starts).subspan(0, size.rows);
  result.stops = In<Index>(stops).subspan(0, size.rows);
  result.numbers = In<Index>(numbers).subspan(0, size.rows);
  result.groups = In<Index>(groups).subspan(0, count + 1);
  result.bundles = In<Index>(bundles).subspan(0, count + 1);
  return size.bundles;
}

/// Marks and counts the items of a band's bundles.
template <class Engine>
static void count_bundles(Engine& engine, Band& band, Index count) {
  const Index stacks = count * band.columns;
  const Out<Index> owners = engine.template scratch<Index>(count);
  const Out<Index> counts = engine.template scratch<Index>(stacks + 1);
  const Out<std::uint64_t> marks = engine.template scratch<std::uint64_t>(stacks);
  const Window<const Index> bundles = band.bundles;
  const auto owner = SERRATE_LAMBDA(Index bundle) {
    return first_where(bundles.size() - 2,
                       [&](Index group) { return bundles[group + 1] > bundle; });
  };
  tabulate(engine, owners, count, owner);
  band.owners = In<Index>(owners).subspan(0, count);
  mark_bundles(engine, marks.subspan(0, stacks), band);
  const Window<const std::uint64_t> words(marks.data(), stacks);
  const auto size = SERRATE_LAMBDA(Index stack) { return Index{count_bits(words[stack])}; };
  scan(engine, stacks, Add{}, size, StoreTo(counts));
  band.words = words;
  band.counts = In<Index>(counts).subspan(0, stacks + 1);
}

/// The bands of a table, which last as scratch does.
class Bands {
 public:
  /// Columns from `columns` on are ignored. The caller bounds `groups` and `columns` by spans. The
  /// groups should hold at most `capacity` items; many more are a fault. Blocks.
  template <class Engine>
  Bands(Engine& engine, In<Index> offsets, In<Index> group_offsets, Index groups, Index columns,
        Index capacity) {
    if (groups <= 0 || columns <= 0) return;
    Band band;
    band.starts = offsets.subspan(0, offsets.size() - 1);
    band.stops = offsets.subspan(1, offsets.size() - 1);
    band.groups = group_offsets.subspan(0, groups + 1);
    for (Index bundles = open_first_band(engine, band);; bundles = open_next_band(engine, band)) {
      // A band takes all that is left if that is little more than it would take anyway.
      const Index end = greater(band.first_column * band_growth, first_band_columns);
      const Index rest = columns - band.first_column;
      const bool is_last = columns <= 2 * end || band.starts.size() <= 2 * capacity / rest;
      band.columns = is_last ? rest : end - band.first_column;
      if (bundles > 0 && band.first_column > capacity / bundle_rows / bundles) {
        engine.fault().raise();
        return;
      }
      if (bundles > 0) count_bundles(engine, band, bundles);
      bands_[count_++] = band;
      if (is_last) break;
    }
    is_whole_ = true;
  }

  /// False if there are no slots, or after a fault.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

  [[nodiscard]] const Band* begin() const { return bands_.data(); }
  [[nodiscard]] const Band* end() const { return bands_.data() + count_; }

 private:
  static_assert(band_growth >= 8, "21 bands must cover any number of columns");
  std::array<Band, 21> bands_;
  std::size_t count_ = 0;
  bool is_whole_ = false;
};

}  // namespace serrate::detail
