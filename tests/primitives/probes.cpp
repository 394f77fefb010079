#include "probes.hpp"

#include <serrate/kernels/primitives/primitives.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/primitives/device/inverse.hpp>
#else
#include <serrate/kernels/primitives/host/inverse.hpp>
#endif

namespace serrate::detail::probes {
namespace {

/// The least and the greatest at once.
struct Extremes {
  struct State {
    Index least;
    Index greatest;
  };
  SERRATE_FUNCTION static State neutral() { return {INT64_MAX, INT64_MIN}; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return {lesser(a.least, b.least), greater(a.greatest, b.greatest)};
  }
};

struct NotNegative {
  In<Index> values;

  SERRATE_FUNCTION Check operator()(Index i) const {
    const Index value = values[i];
    if (value < 0) return fail(Error::index_negative, i, value);
    return pass;
  }
};

struct CheckedValueAt {
  In<Index> values;

  SERRATE_FUNCTION Checked<Index> operator()(Index i) const {
    return {values[i], NotNegative{values}(i)};
  }
};

template <class T>
struct ValueAt {
  In<T> values;

  SERRATE_FUNCTION Index operator()(Index i) const { return values[i]; }
};

struct PlacesOf {
  SERRATE_FUNCTION Progression operator()(Index list) const { return {packed(list, 0), 1}; }
};

struct Digest {
  struct State {
    Index list;
    Index sum;
    Index last;
    bool ascending;
  };
  Out<Index> digests;

  SERRATE_FUNCTION static State start(Index list) { return {list, 0, -1, true}; }
  SERRATE_FUNCTION static State add(State state, Index item, Index position) {
    return {state.list, wrapping_add(state.sum, digest_of(state.list, position, item)), position,
            state.ascending && position > state.last};
  }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return {a.list, wrapping_add(a.sum, b.sum), greater(a.last, b.last),
            a.ascending && b.ascending};
  }
  SERRATE_FUNCTION void finish(State state, Index list, Range range) const {
    atomic_add(digests, list, wrapping_add(state.sum, distance(range.begin, range.end)));
    if (!state.ascending) digests.store(list, -1);
  }
};

template <class T>
struct Sum {
  using State = T;
  Out<T> sums;

  SERRATE_FUNCTION static T start(Index /*list*/) { return 0; }
  SERRATE_FUNCTION static T add(T sum, T item, Index /*position*/) { return combine(sum, item); }
  SERRATE_FUNCTION static T combine(T a, T b) { return static_cast<T>(a + b); }
  SERRATE_FUNCTION void finish(T sum, Index list, Range /*range*/) const { sums.store(list, sum); }
};

struct Horner {
  using State = Index;
  Out<Index> folds;

  SERRATE_FUNCTION static Index start(Index /*list*/) { return 0; }
  SERRATE_FUNCTION static Index add(Index fold, Index item, Index /*position*/) {
    return wrapping_add(wrapping_multiply(fold, 3), item);
  }
  SERRATE_FUNCTION void finish(Index fold, Index list, Range /*range*/) const {
    folds.store(list, fold);
  }
};

struct ItemsOfList {
  In<Index> items;
  Index start;
  Index list;

  SERRATE_FUNCTION Checked<Index> operator()(Index rank) const {
    const Index position = wrapping_add(start, rank);
    return checked(items[position] + list, NotNegative{items}(position));
  }
};

}  // namespace

template <class Engine>
void map_each(Engine& engine, Out<Index> visits, Index count) {
  map(
      engine, count, SERRATE_LAMBDA(Index i) { atomic_add(visits, i, 1); });
}

template <class Engine>
void run_once(Engine& engine, Out<Index> visits) {
  once(
      engine, SERRATE_LAMBDA() { atomic_add(visits, 0, 1); });
}

template <class Engine>
void checked_copy(Engine& engine, Out<Index> copy, In<Index> values) {
  checked_map(
      engine, values.size(), SERRATE_LAMBDA(Index i)->Check {
        copy.store(i, values[i]);
        return NotNegative{values}(i);
      });
}

template <class Engine>
void report_each(Engine& engine, In<Index> values) {
  const auto report = engine.reporter();
  map(
      engine, values.size(), SERRATE_LAMBDA(Index i) { report(i, NotNegative{values}(i)); });
}

template <class Engine>
void check_in_stages(Engine& engine, In<Index> first, bool refuse, In<Index> second) {
  checked_map(engine, first.size(), NotNegative{first});
  if (refuse) engine.fail(Error::not_regular);
  checked_map(engine, second.size(), NotNegative{second});
}

template <class Engine, class T>
void tabulate_residues(Engine& engine, Out<T> out, Index count) {
  tabulate(
      engine, out, count, SERRATE_LAMBDA(Index i) { return i % 101; });
}

template <class Engine>
void map_grid(Engine& engine, Out<Index> cells, Index columns) {
  grid_map(
      engine, cells.size(), columns, SERRATE_LAMBDA(Index cell, Index row, Index column) {
        atomic_add(cells, cell, packed(row, column));
      });
}

template <class Engine>
void check_grid(Engine& engine, In<Index> cells, Index columns) {
  const auto check = SERRATE_LAMBDA(Index cell, Index row, Index column)->Check {
    if (cells[cell] < 0) return fail(Error::index_negative, cell, packed(row, column));
    return pass;
  };
  checked_grid_map(engine, cells.size(), columns, check);
}

template <class Engine>
void checked_total(Engine& engine, Out<Index> total, In<Index> values) {
  checked_reduce(engine, values.size(), Add{}, CheckedValueAt{values}, StoreTo(total));
}

template <class Engine>
void reduce_values(Engine& engine, Out<Index> results, Out<Index> visits, In<Index> values) {
  const auto value = SERRATE_LAMBDA(Index i) {
    atomic_add(visits, i, 1);
    return values[i];
  };
  const auto both = SERRATE_LAMBDA(Index i) { return Extremes::State{values[i], values[i]}; };
  const auto finish_sum = SERRATE_LAMBDA(Index sum) { atomic_add(results, 0, sum); };
  const auto finish_extremes = SERRATE_LAMBDA(Extremes::State extremes) {
    atomic_add(results, 1, extremes.least);
    atomic_add(results, 2, extremes.greatest);
  };
  reduce(engine, values.size(), Add{}, value, finish_sum);
  reduce(engine, values.size(), Extremes{}, both, finish_extremes);
}

template <class Engine>
void scan_maps(Engine& engine, Out<std::uint64_t> scales, Out<std::uint64_t> shifts,
               In<Index> values) {
  const auto value = SERRATE_LAMBDA(Index i) { return Compose::of(values[i]); };
  const auto emit = SERRATE_LAMBDA(Index i, Compose::State before) {
    scales.store(i, before.scale);
    shifts.store(i, before.shift);
  };
  scan(engine, values.size(), Compose{}, value, emit);
}

template <class Engine>
void scan_in_place(Engine& engine, Out<Index> values) {
  const auto value = SERRATE_LAMBDA(Index i) { return values[i]; };
  scan(engine, values.size() - 1, Add{}, value, StoreTo(values));
}

template <class Engine>
void scan_flags(Engine& engine, Out<Index> sums, In<std::int8_t> flags) {
  const In<Index> offsets = running_offsets(engine, flags.size(), ValueAt<std::int8_t>{flags});
  tabulate(engine, sums, offsets.size(), ValueAt<Index>{offsets});
}

template <class Engine>
void checked_sums(Engine& engine, Out<Index> sums, In<Index> values) {
  checked_scan(engine, values.size(), Add{}, CheckedValueAt{values}, StoreTo(sums));
}

template <class Engine>
void rank_flags(Engine& engine, Out<Index> before, Out<Index> ranks, Out<Index> visits,
                In<std::int8_t> flags) {
  const Selection kept = rank(
      engine, flags.size(), SERRATE_LAMBDA(Index i) {
        atomic_add(visits, i, 1);
        return flags[i] != 0;
      });
  map(
      engine, flags.size() + 3, SERRATE_LAMBDA(Index k) {
        before.store(k, kept.before(k - 1));
        ranks.store(k, kept.rank_or_missing(k - 1));
      });
}

template <class Engine>
void compact_flags(Engine& engine, Out<Index> positions, Out<Index> total, In<std::int8_t> flags) {
  const auto keep = SERRATE_LAMBDA(Index i) { return flags[i] != 0; };
  const auto emit = SERRATE_LAMBDA(Index i, Index place) { atomic_add(positions, place, i + 1); };
  const Selection kept = compact(engine, flags.size(), keep, emit);
  once(
      engine, SERRATE_LAMBDA() { total.store(0, kept.total()); });
}

template <class Engine>
void checked_odd(Engine& engine, Out<Index> odd, In<Index> values) {
  const auto keep = SERRATE_LAMBDA(Index i) {
    return checked(values[i] % 2 != 0, NotNegative{values}(i));
  };
  const Selection kept = checked_rank(engine, values.size(), keep);
  compact(
      engine, kept, SERRATE_LAMBDA(Index i, Index place) { odd.store(place, values[i]); });
}

template <class Engine, OffsetType Offset>
void expand_places(Engine& engine, Out<Index> places, Out<Index> positions, In<Offset> offsets) {
  expand(
      engine, offsets, offsets.size() - 1, places.size(), SERRATE_LAMBDA(Place place) {
        atomic_add(places, place.slot, wrapping_add(packed(place.list, 1), place.rank));
        atomic_store(positions, place.slot, place.position);
      });
}

template <class Engine>
void expand_in_any_order(Engine& engine, Out<Index> places, In<Index> offsets) {
  expand_unordered(
      engine, offsets, offsets.size() - 1, places.size(), SERRATE_LAMBDA(Place place) {
        places.store(place.position, wrapping_add(packed(place.list, 0), place.rank));
      });
}

template <class Engine>
void check_items(Engine& engine, In<Index> items, In<Index> offsets) {
  const auto check = SERRATE_LAMBDA(Place place)->Check {
    if (items[place.position] < 0) return fail(Error::index_negative, place.list, place.rank);
    return pass;
  };
  checked_expand(engine, offsets, offsets.size() - 1, items.size(), check);
}

template <class Engine>
void fill_slots(Engine& engine, Out<Index> places, In<Index> offsets) {
  fill_lists(engine, places, offsets, offsets.size() - 1, PlacesOf{});
}

template <class Engine>
void fill_bytes(Engine& engine, Out<std::uint8_t> bytes, In<Index> offsets) {
  const auto from_list = SERRATE_LAMBDA(Index list) { return Progression{list, 1}; };
  fill_lists(engine, bytes, offsets, offsets.size() - 1, from_list);
}

template <class Engine>
void fill_positions(Engine& engine, Out<Index> places, In<Index> offsets) {
  fill_unordered(engine, places, offsets, offsets.size() - 1, PlacesOf{});
}

template <class Engine, class Item>
void digest_lists(Engine& engine, Out<Index> digests, In<Item> items, In<Index> offsets) {
  segmented_reduce(engine, items, OffsetLists(offsets, digests.size()), Digest{digests});
}

template <class Engine>
void digest_regular(Engine& engine, Out<Index> digests, In<Index> items, Index size) {
  segmented_reduce(engine, items, RegularLists(size, digests.size()), Digest{digests});
}

template <class Engine, class T>
void sum_lists(Engine& engine, Out<T> sums, In<T> items, In<Index> offsets) {
  segmented_reduce(engine, items, OffsetLists(offsets, sums.size()), Sum<T>{sums});
}

template <class Engine>
void fold_by_length(Engine& engine, Out<Index> folds, In<Index> items, In<Index> offsets) {
  segmented_reduce(engine, items, OffsetLists(offsets, folds.size()), Horner{folds},
                   Sum<Index>{folds});
}

template <class Engine>
void store_checked(Engine& engine, Out<Index> copy, Out<Index> positions, In<Index> values) {
  const auto value = SERRATE_LAMBDA(Index i) {
    return checked(together(values[i], i), NotNegative{values}(i));
  };
  checked_map(engine, values.size(), storing(value, copy, positions));
}

template <class Engine>
void store_grid(Engine& engine, Out<Index> copy, Out<Index> places, In<Index> values,
                Index columns) {
  const auto value = SERRATE_LAMBDA(Index cell, Index row, Index column) {
    return checked(together(values[cell], packed(row, column)), NotNegative{values}(cell));
  };
  checked_grid_map(engine, values.size(), columns, storing(value, copy, places));
}

template <class Engine>
void store_odd(Engine& engine, Out<Index> odd, Out<Index> positions, Out<Index> ranks,
               In<Index> values) {
  const auto keep = SERRATE_LAMBDA(Index i) {
    return checked(values[i] % 2 != 0, NotNegative{values}(i));
  };
  const auto value = SERRATE_LAMBDA(Index i, Index /*rank*/) { return together(values[i], i); };
  const Selection kept =
      checked_compact(engine, values.size(), keep, storing_kept(value, odd, positions));
  const auto rank = SERRATE_LAMBDA(Index /*i*/, Index before, bool is_odd) {
    return is_odd ? before : -1;
  };
  ranked_map(engine, kept, storing(rank, ranks));
}

template <class Engine>
void store_items(Engine& engine, Out<Index> sums, In<Index> items, In<Index> offsets) {
  const auto run_of = SERRATE_LAMBDA(Index list) {
    return ItemsOfList{items, offsets[list], list};
  };
  checked_expand(engine, offsets, offsets.size() - 1, sums.size(), storing(run_of, sums));
}

template <class Engine>
void gather_items(Engine& engine, Out<Index> out, In<Index> source, In<Index> picks) {
  const Window<const Index> all = picks.subspan(0, picks.size());
  const auto pick = SERRATE_LAMBDA(Index i) { return source[all[i]]; };
  tabulate(engine, out, all.size(), gathering(engine, pick, source, all));
}

template <class Engine>
void invert_index(Engine& engine, Out<Index> inverse, Out<Index> verdict, In<Index> index) {
  const Index size = index.size();
  const bool found = invert(engine, inverse.subspan(0, size), index.subspan(0, size), index.data());
  const auto store = SERRATE_LAMBDA() { verdict.store(0, found); };
  once(engine, store);
}

SERRATE_INSTANTIATE(map_each)
SERRATE_INSTANTIATE(run_once)
SERRATE_INSTANTIATE(checked_copy)
SERRATE_INSTANTIATE(report_each)
SERRATE_INSTANTIATE(check_in_stages)
SERRATE_INSTANTIATE(tabulate_residues, Index)
SERRATE_INSTANTIATE(tabulate_residues, std::int32_t)
SERRATE_INSTANTIATE(tabulate_residues, std::int8_t)
SERRATE_INSTANTIATE(map_grid)
SERRATE_INSTANTIATE(check_grid)
SERRATE_INSTANTIATE(checked_total)
SERRATE_INSTANTIATE(reduce_values)
SERRATE_INSTANTIATE(scan_maps)
SERRATE_INSTANTIATE(scan_in_place)
SERRATE_INSTANTIATE(scan_flags)
SERRATE_INSTANTIATE(checked_sums)
SERRATE_INSTANTIATE(rank_flags)
SERRATE_INSTANTIATE(compact_flags)
SERRATE_INSTANTIATE(checked_odd)
SERRATE_INSTANTIATE(expand_places, Index)
SERRATE_INSTANTIATE(expand_places, std::int32_t)
SERRATE_INSTANTIATE(expand_places, std::uint32_t)
SERRATE_INSTANTIATE(expand_in_any_order)
SERRATE_INSTANTIATE(check_items)
SERRATE_INSTANTIATE(fill_slots)
SERRATE_INSTANTIATE(fill_bytes)
SERRATE_INSTANTIATE(fill_positions)
SERRATE_INSTANTIATE(digest_lists, Index)
SERRATE_INSTANTIATE(digest_lists, std::int8_t)
SERRATE_INSTANTIATE(digest_regular)
SERRATE_INSTANTIATE(sum_lists, float)
SERRATE_INSTANTIATE(sum_lists, double)
SERRATE_INSTANTIATE(sum_lists, std::uint8_t)
SERRATE_INSTANTIATE(fold_by_length)
SERRATE_INSTANTIATE(store_checked)
SERRATE_INSTANTIATE(store_grid)
SERRATE_INSTANTIATE(store_odd)
SERRATE_INSTANTIATE(store_items)
SERRATE_INSTANTIATE(gather_items)
SERRATE_INSTANTIATE(invert_index)

}  // namespace serrate::detail::probes
