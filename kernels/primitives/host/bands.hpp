// The host's forms of what device/bands.hpp describes.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/band.hpp>

namespace serrate::detail {

/// Calls `visit(column, word)` for a strip of columns and at most 64 rows. Sorting the rows by
/// where they end costs rows plus columns, not their product.
template <class Visit>
void mark_strip(const Band& band, Range rows, Range strip, const Visit& visit) {
  std::array<std::uint64_t, host_strip_columns + 1> ending{};
  std::uint64_t word = 0;
  for (Index row = rows.begin; row < rows.end; ++row) {
    const std::uint64_t bit = std::uint64_t{1} << (row - rows.begin);
    ending[band.size_in(row, strip)] |= bit;
    word |= bit;
  }
  for (Index k = 0; k < strip.end - strip.begin; ++k) {
    word ^= ending[k];
    visit(strip.begin + k, word);
  }
}

inline void mark_bundles(HostEngine& engine, Window<std::uint64_t> words, const Band& band) {
  strip_map(engine, band.owners.size(), band.columns, bundle_rows, [=](Index bundle, Range strip) {
    const Index first = band.first_row_of(bundle);
    mark_strip(band, {first, first + bundle_rows}, strip, [&](Index column, std::uint64_t word) {
      words.store(band.word_of(bundle, column), word);
    });
  });
}

template <class Open, class Visit>
void visit_tails(HostEngine& engine, const Band& band, Open open, Visit visit) {
  strip_map(engine, band.groups.size() - 1, band.columns, 1, [=](Index group, Range strip) {
    const Tail tail(band, group);
    Index ahead = open(band, group, tail.rows());
    if (ahead == none) return;
    if (strip.begin > 0) ahead += tail.items_before(band, strip.begin);
    mark_strip(band, tail.rows(), strip, [&](Index column, std::uint64_t word) {
      visit(band, tail.stack(band, column, word, ahead));
      ahead += count_bits(word);
    });
  });
}

template <class Visit>
void visit_bundles(HostEngine& engine, const Band& band, Visit visit) {
  strip_map(engine, band.owners.size(), band.columns, bundle_rows, [=](Index bundle, Range strip) {
    for (Index k = strip.begin; k < strip.end; ++k) visit(band, band.stack_of(bundle, k));
  });
}

inline void store_bundles(HostEngine& engine, Out<Index> out, const Band& band, SlotHeads slots) {
  visit_bundles(engine, band, [=](const Band& own, const Stack& stack) {
    store_positions(slots.place(out, stack), own, stack);
  });
}

}  // namespace serrate::detail
