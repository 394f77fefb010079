// Works down the columns of a ragged table whose rows come in groups, in time linear in the rows,
// the items and the slots (groups times columns), however unequal the rows are.
//
// The columns are cut into bands, each a fixed factor wider than the one before. A band lists only
// the rows that reach it, so its table of rows by columns is within that factor of their items.
// There a group's rows are cut into bundles of 64 and a shorter tail. One word says which rows of a
// bundle have a column, and a scan of the words' bit counts ranks the items. Tails need no scratch.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/pieces.hpp>

namespace serrate::detail {

inline constexpr Index bundle_rows = 64;

/// The items in one column of a bundle or a tail.
struct Stack {
  Index group;
  Index column;
  Index first_row;     ///< Its place in the band.
  Index rank;          ///< How many earlier rows of the group have this column.
  std::uint64_t rows;  ///< Bit `k` is set if row `first_row + k` has this column.
  std::uint64_t own;   ///< Those of `rows` that are this worker's to visit.
  bool is_tail;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return count_bits(rows); }

  /// Calls `visit(row, place)` for the worker's items; `place` counts from the top of the stack.
  template <class Visit>
  SERRATE_FUNCTION void for_each(const Visit& visit) const {
    for (std::uint64_t left = own; left != 0; left &= left - 1) {
      const std::uint64_t above = ~left & (left - 1);
      visit(first_row + count_bits(above), Index{count_bits(rows & above)});
    }
  }
};

struct Band {
  Index first_column = 0;
  Index columns = 0;
  Window<const Index> starts;   ///< Of the rows that reach the band.
  Window<const Index> stops;    ///< Of the same rows.
  Window<const Index> numbers;  ///< Their places in the table; empty if it has no other rows.
  Window<const Index> groups;   ///< Offsets into the band's rows.
  Window<const Index> bundles;  ///< For each group, the bundles before it; then their total.
  Window<const Index> owners;   ///< Each bundle's group.
  Window<std::uint64_t> words;  ///< `Stack::rows` of the bundles, by group, column and bundle.
  Window<Index> counts;         ///< The running count of their bits.

  [[nodiscard]] SERRATE_FUNCTION Index number(Index row) const {
    return numbers.size() == 0 ? row : numbers[row];
  }

  /// None if the group is reversed or leaves the table.
  [[nodiscard]] SERRATE_FUNCTION Range rows_of(Index group) const {
    const Range rows{groups[group], groups[group + 1]};
    return rows.begin >= 0 && rows.begin < rows.end && rows.end <= starts.size() ? rows : Range{};
  }

  /// Where the words of a group's bundles are, for one of the band's columns.
  [[nodiscard]] SERRATE_FUNCTION Range words_of(Index group, Index column) const {
    const Index count = bundles[group + 1] - bundles[group];
    const Index begin = bundles[group] * columns + column * count;
    return {begin, begin + count};
  }

  /// Calls `visit(column, word)` for a strip of the band's columns and at most 64 rows.
  template <Index width, class Visit>
  SERRATE_FUNCTION void mark(Range rows, Range strip, const Visit& visit) const {
    const Index before = first_column + strip.begin;
    if constexpr (width == 1) {
      std::uint64_t word = 0;
      for (Index row = rows.end - 1; row >= rows.begin; --row) {
        word = 2 * word + (wrapping_subtract(stops[row], starts[row]) > before ? 1 : 0);
      }
      visit(strip.begin, word);
    } else {
      // Sorting the rows by where they end costs rows plus columns, not their product.
      const Index size = strip.end - strip.begin;
      std::uint64_t ending[width + 1] = {};
      std::uint64_t word = 0;
      for (Index row = rows.begin; row < rows.end; ++row) {
        const Index end = clamp(wrapping_subtract(stops[row], starts[row]), before, before + size);
        const std::uint64_t bit = std::uint64_t{1} << (row - rows.begin);
        ending[end - before] |= bit;
        word |= bit;
      }
      for (Index k = 0; k < size; ++k) {
        word ^= ending[k];
        visit(strip.begin + k, word);
      }
    }
  }
};

template <Index width, class Visit>
struct TailWorker {
  Band band;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index group, Range strip) const {
    const Range rows = band.rows_of(group);
    const Index first = rows.end - (rows.end - rows.begin) % bundle_rows;
    band.mark<width>({first, rows.end}, strip, [&](Index column, std::uint64_t word) {
      Index rank = 0;
      if (first != rows.begin) {
        const Range above = band.words_of(group, column);
        rank = band.counts[above.end] - band.counts[above.begin];
      }
      visit(band, Stack{group, band.first_column + column, first, rank, word, word, true});
    });
  }
};

/// Calls `visit(band, Stack)` once for every slot of the band, with its tail, even an empty one.
template <class Engine, class Visit>
void visit_tails(Engine& engine, const Band& band, Visit visit) {
  strip_map(engine, band.groups.size() - 1, band.columns, 1,
            TailWorker<strip_width<Engine>, Visit>{band, visit});
}

template <Index lanes, class Visit>
struct BundleWorker {
  Band band;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index bundle, Range strip) const {
    constexpr std::uint64_t first_lane = ~std::uint64_t{0} / ((std::uint64_t{1} << lanes) - 1);
    const Index group = band.owners[bundle];
    const Index place = bundle - band.bundles[group];
    const Index first = band.groups[group] + place * bundle_rows;
    for (Index at = strip.begin; at < strip.end; ++at) {
      const Index top = band.words_of(group, at / lanes).begin;
      const std::uint64_t word = band.words[top + place];
      const Index rank = band.counts[top + place] - band.counts[top];
      const std::uint64_t own = word & (first_lane << (at % lanes));
      visit(band, Stack{group, band.first_column + at / lanes, first, rank, word, own, false});
    }
  }
};

/// Calls `visit(band, Stack)` for all stacks of the band. `lanes` workers share that of a bundle.
template <Index lanes, class Engine, class Visit>
void visit_stacks(Engine& engine, const Band& band, Visit visit) {
  strip_map(engine, band.owners.size(), band.columns * lanes, bundle_rows,
            BundleWorker<lanes, Visit>{band, visit});
  visit_tails(engine, band, visit);
}

/// Cuts the band's groups into bundles and counts their items. False if there are more than
/// `capacity` items to the left of the band.
template <class Engine>
bool count_bundles(Engine& engine, Band& result, Index capacity) {
  Band band = result;
  const Index groups = band.groups.size() - 1;
  const Fault fault = engine.fault();
  const auto bundles_of = SERRATE_LAMBDA(Index group) {
    const Range rows = band.rows_of(group);
    if (rows.end == 0 && band.groups[group] < band.groups[group + 1]) fault.raise();
    return (rows.end - rows.begin) / bundle_rows;
  };
  const In<Index> bundles = running_offsets(engine, groups, bundles_of);
  const Index total = engine.read(bundles, groups);
  if (total == 0) return true;
  if (band.first_column > capacity / bundle_rows / total) return false;

  const Index stacks = total * band.columns;
  const Out<Index> owners = engine.template scratch<Index>(total);
  const Out<Index> counts = engine.template scratch<Index>(stacks + 1);
  band.bundles = bundles.subspan(0, groups + 1);
  band.owners = In<Index>(owners).subspan(0, total);
  band.words = engine.template scratch<std::uint64_t>(stacks).subspan(0, stacks);
  band.counts = counts.subspan(0, stacks + 1);
  const auto owner = SERRATE_LAMBDA(Index group) { return Progression{group, 0}; };
  fill_lists(engine, owners, bundles, groups, owner);

  const auto mark = SERRATE_LAMBDA(Index bundle, Range strip) {
    const Index group = band.owners[bundle];
    const Index place = bundle - band.bundles[group];
    const Index first = band.groups[group] + place * bundle_rows;
    const auto store = [&](Index column, std::uint64_t word) {
      band.words.store(band.words_of(group, column).begin + place, word);
    };
    band.mark<strip_width<Engine>>({first, first + bundle_rows}, strip, store);
  };
  strip_map(engine, total, band.columns, bundle_rows, mark);
  const auto size = SERRATE_LAMBDA(Index stack) { return Index{count_bits(band.words[stack])}; };
  scan(engine, stacks, Add{}, size, StoreTo(counts));
  result = band;
  return true;
}

/// The rows and groups of the band to the right of `band`.
template <class Engine>
Band next_band(Engine& engine, Band band) {
  const Index column = band.first_column + band.columns;
  const auto reaches = SERRATE_LAMBDA(Index row) {
    return wrapping_subtract(band.stops[row], band.starts[row]) > column;
  };
  const Ranks kept = rank(engine, band.starts.size(), reaches);
  const Index rows = read_total(engine, kept);
  const Out<Index> starts = engine.template scratch<Index>(rows);
  const Out<Index> stops = engine.template scratch<Index>(rows);
  const Out<Index> numbers = engine.template scratch<Index>(rows);
  const auto copy = SERRATE_LAMBDA(Index row, Index place) {
    starts.store(place, band.starts[row]);
    stops.store(place, band.stops[row]);
    numbers.store(place, band.number(row));
  };
  compact(engine, kept, copy);
  const Out<Index> groups = engine.template scratch<Index>(band.groups.size());
  const auto rows_before = SERRATE_LAMBDA(Index group) { return kept.before(band.groups[group]); };
  tabulate(engine, groups, groups.size(), rows_before);

  Band next;
  next.first_column = column;
  next.starts = In<Index>(starts).subspan(0, rows);
  next.stops = In<Index>(stops).subspan(0, rows);
  next.numbers = In<Index>(numbers).subspan(0, rows);
  next.groups = In<Index>(groups).subspan(0, groups.size());
  return next;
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
    const Index affordable = band_growth * (capacity + offsets.size());
    while (true) {
      band.columns = columns - band.first_column;
      if (band.starts.size() > affordable / band.columns) {
        const Index end = greater(band.first_column * band_growth, first_band_columns);
        band.columns = lesser(end, columns) - band.first_column;
      }
      if (!count_bundles(engine, band, capacity)) {
        engine.fault().raise();
        return;
      }
      bands_[count_++] = band;
      if (band.first_column + band.columns == columns) return;
      band = next_band(engine, band);
    }
  }

  [[nodiscard]] const Band* begin() const { return bands_.data(); }
  [[nodiscard]] const Band* end() const { return bands_.data() + count_; }

 private:
  static_assert(band_growth >= 8, "21 bands must cover any number of columns");
  std::array<Band, 21> bands_;
  std::size_t count_ = 0;
};

}  // namespace serrate::detail
