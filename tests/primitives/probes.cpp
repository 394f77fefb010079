// Probes share their functors where they can, since each new one compiles a primitive again.
#include "probes.hpp"

#include <serrate/kernels/primitives/primitives.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/transposes/inverse_kokkos.hpp>
#else
#include <serrate/kernels/transposes/inverse_host.hpp>
#endif

namespace serrate::detail::probes {

// In the unnamed namespace, nvcc would warn of the member that only the host calls.
struct MarkRegular {
  Out<Index> places;

  SERRATE_FUNCTION void operator()(Place item) const {
    atomic_add(places, item.slot, packed(item.list, item.rank) + 1);
  }

  SERRATE_FUNCTION void visit_list(Index list, Range slots, Range owned) const {
    const Index end = lesser(slots.end, owned.end);
    for (Index slot = greater(slots.begin, owned.begin); slot < end; ++slot) {
      (*this)(Place{list, slot - slots.begin, slot, slot});
    }
  }
};

namespace {

struct NotNegative {
  SERRATE_FUNCTION Check operator()(Index i, Index value) const {
    return value < 0 ? fail(Error::index_negative, i, value) : pass;
  }
};

struct CheckedValue {
  SERRATE_FUNCTION Checked<Index> operator()(Index i, Index value) const {
    return checked(value, NotNegative{}(i, value));
  }
};

struct IsSet {
  SERRATE_FUNCTION bool operator()(std::int8_t flag) const { return flag != 0; }
  SERRATE_FUNCTION bool operator()(Index /*i*/, std::int8_t flag) const { return flag != 0; }
};

struct MarkPiece {
  Out<Index> marks;

  SERRATE_FUNCTION void operator()(Range piece) const {
    for (Index i = piece.begin; i < piece.end; ++i) {
      atomic_add(marks, i, packed(piece.begin, piece.end));
    }
  }
};

struct LateCount {
  In<Index> count;

  SERRATE_FUNCTION Index operator()() const { return count[0]; }
};

/// The sum, the least and the greatest at once.
struct Summary {
  struct State {
    Index sum;
    Index least;
    Index greatest;
  };
  SERRATE_FUNCTION static State neutral() { return {0, INT64_MAX, INT64_MIN}; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return {wrapping_add(a.sum, b.sum), lesser(a.least, b.least), greater(a.greatest, b.greatest)};
  }
};

struct Describe {
  Selection kept;

  SERRATE_FUNCTION Together<Index, bool> operator()(Index k) const {
    return together(kept.before(k - 1), kept.is_kept(k - 1));
  }
};

struct Changes {
  bool only_rises;

  template <class T>
  SERRATE_FUNCTION bool operator()(T item, T previous) const {
    return only_rises ? item > previous : item != previous;
  }
};

struct CheckedRun {
  In<Index> items;
  Index start;
  Index list;

  SERRATE_FUNCTION Checked<Together<Index, Index>> operator()(Index rank) const {
    const Index position = wrapping_add(start, rank);
    const Index item = items.has(position) ? items[position] : 0;
    return checked(together(item, wrapping_add(packed(list, 0), rank)),
                   item < 0 ? fail(Error::index_negative, list, rank) : pass);
  }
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
  SERRATE_FUNCTION static State add(State state, Index item, Index rank) {
    return {state.list, wrapping_add(state.sum, digest_of(state.list, rank, item)), rank,
            state.ascending && rank > state.last};
  }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return {a.list, wrapping_add(a.sum, b.sum), greater(a.last, b.last),
            a.ascending && b.ascending};
  }
  SERRATE_FUNCTION void finish(State state, Index list, Range range) const {
    atomic_add(digests, list, wrapping_add(state.sum, digest_of(list, range.begin, range.end)));
    if (!state.ascending) digests.store(list, -1);
  }
};

template <class T>
struct Total {
  using State = T;
  Out<T> totals;

  SERRATE_FUNCTION static T start(Index /*list*/) { return 0; }
  SERRATE_FUNCTION static T add(T sum, T item, Index /*rank*/) { return combine(sum, item); }
  SERRATE_FUNCTION static T combine(T a, T b) { return static_cast<T>(a + b); }
  SERRATE_FUNCTION void finish(T sum, Index list, Range /*range*/) const {
    totals.store(list, sum);
  }
};

struct Horner {
  using State = Index;
  Out<Index> folds;

  SERRATE_FUNCTION static Index start(Index /*list*/) { return 0; }
  SERRATE_FUNCTION static Index add(Index fold, Index item, Index /*rank*/) {
    return wrapping_add(wrapping_multiply(fold, 3), item);
  }
  SERRATE_FUNCTION void finish(Index fold, Index list, Range /*range*/) const {
    folds.store(list, fold);
  }
};

/// The state holds the list above its two bits, so that `add` knows whose visits to count.
struct TwoBits {
  using State = Index;
  Out<Index> ors;
  Out<Index> visits;

  SERRATE_FUNCTION static Index start(Index list) { return 4 * list; }
  [[nodiscard]] SERRATE_FUNCTION Index add(Index state, std::int8_t item, Index /*rank*/) const {
    if (visits.has(state / 4)) atomic_add(visits, state / 4, 1);
    return state | (item & 3);
  }
  SERRATE_FUNCTION static Index combine(Index a, Index b) { return a | b; }
  SERRATE_FUNCTION static bool is_final(Index state) { return (state & 3) == 3; }
  SERRATE_FUNCTION void finish(Index state, Index list, Range /*range*/) const {
    ors.store(list, state & 3);
  }
};

Lists<Index> lists_of(In<Index> offsets) { return {offsets, offsets.size() - 1}; }

Window<const Index> window_of(In<Index> items) { return items.subspan(0, items.size()); }

}  // namespace

// ---- map

template <class Engine>
void last_positions(Engine& engine, Out<Index> last, In<Index> starts, In<Index> stops) {
  const auto last_of = SERRATE_LAMBDA(Index /*i*/, ListBounds list) { return list.stop - 1; };
  map(engine, over(Lists(starts, stops, starts.size())), last_of, last);
}

template <class Engine>
void map_each(Engine& engine, Out<Index> visits, Index count) {
  const auto visit = SERRATE_LAMBDA(Index i) { atomic_add(visits, i, 1); };
  map(engine, over(count), visit);
}

template <class Engine>
void run_once(Engine& engine, Out<Index> visits) {
  const auto visit = SERRATE_LAMBDA() { atomic_add(visits, 0, 1); };
  once(engine, visit);
}

template <class Engine, class T>
void store_multiples(Engine& engine, Out<T> out, Index count) {
  map(engine, over(count), Progression{0, 3}, out);
}

template <class Engine>
void checked_copy(Engine& engine, Out<Index> copy, In<Index> values) {
  map(engine, over(values), CheckedValue{}, copy);
}

template <class Engine>
void checked_pairs(Engine& engine, Out<Index> copy, Out<Index> positions, In<Index> values) {
  const auto pair = SERRATE_LAMBDA(Index i, Index value) {
    return checked(together(value, i), NotNegative{}(i, value));
  };
  map(engine, over(values), pair, copy, positions);
}

template <class Engine>
void report_each(Engine& engine, In<Index> values) {
  const auto report = engine.reporter();
  const auto check = SERRATE_LAMBDA(Index i, Index value) { report(i, NotNegative{}(i, value)); };
  map(engine, over(values), check);
}

template <class Engine>
void check_in_stages(Engine& engine, In<Index> first, bool refuse, In<Index> second) {
  map(engine, over(first), NotNegative{});
  if (refuse) engine.fail(Error::not_regular);
  map(engine, over(second), NotNegative{});
}

template <class Engine>
void mix_bytes(Engine& engine, Out<std::int8_t> out, In<std::int8_t> a, In<std::int8_t> b,
               std::int8_t addend) {
  const auto mix = SERRATE_LAMBDA(Index i, std::int8_t x, std::int8_t y, std::int8_t z) {
    return checked(x - y + z + i, NotNegative{}(i, x));
  };
  map(engine, over(a, b, Copies<std::int8_t>{addend, none}), mix, out);
}

template <class Engine>
void gather_items(Engine& engine, Out<Index> out, In<Index> source, In<Index> picks) {
  const auto item = SERRATE_LAMBDA(Index /*i*/, Index pick) { return source[pick]; };
  map(engine, over(positions_in(source, window_of(picks))), item, out);
}

template <class Engine>
void map_grid(Engine& engine, Out<Index> cells, In<Index> bases, Index columns) {
  const auto place = SERRATE_LAMBDA(Index row, Index column, Index base) {
    return base + packed(row, column);
  };
  map(engine, Grid(over(bases), columns), place, cells);
}

template <class Engine>
void check_grid(Engine& engine, In<Index> cells, Index columns) {
  const auto check = SERRATE_LAMBDA(Index row, Index column) {
    const Index cell = row * columns + column;
    return cells[cell] < 0 ? fail(Error::index_negative, cell, packed(row, column)) : pass;
  };
  map(engine, Grid(over(cells.size() / columns), columns), check);
}

template <class Engine>
void checked_grid(Engine& engine, Out<Index> copy, Out<Index> places, In<Index> values,
                  Index columns) {
  const auto pair = SERRATE_LAMBDA(Index row, Index column) {
    const Index cell = row * columns + column;
    return checked(together(values[cell], packed(row, column)), NotNegative{}(cell, values[cell]));
  };
  map(engine, Grid(over(values.size() / columns), columns), pair, copy, places);
}

template <class Engine>
void mark_pieces(Engine& engine, Out<Index> marks, Index count, Index grain) {
  map(engine, Pieces(count, grain), MarkPiece{marks});
}

template <class Engine>
void mark_late_pieces(Engine& engine, Out<Index> marks, In<Index> count, Index most, Index grain) {
  map(engine, Pieces(LateCount{count}, most, grain), MarkPiece{marks});
}

// ---- reduce

template <class Engine>
void total_size(Engine& engine, Out<Index> total, In<Index> starts, In<Index> stops) {
  reduce(engine, over(Lists(starts, stops, starts.size())), SizeOfList{}, Add{}, total);
}

template <class Engine>
void checked_total(Engine& engine, Out<Index> total, In<Index> values) {
  reduce(engine, over(values), CheckedValue{}, Add{}, total);
}

template <class Engine>
void summarize(Engine& engine, Out<Index> results, Out<Index> visits, In<Index> values) {
  const auto summary = SERRATE_LAMBDA(Index i, Index value) {
    atomic_add(visits, i, 1);
    return Summary::State{value, value, value};
  };
  const auto finish = SERRATE_LAMBDA(Summary::State total) {
    atomic_add(results, 0, total.sum);
    atomic_add(results, 1, total.least);
    atomic_add(results, 2, total.greatest);
  };
  reduce(engine, over(values), summary, Summary{}, finish);
}

template <class Engine>
void total_flags(Engine& engine, Out<Index> total, In<std::int8_t> flags) {
  reduce(engine, over(flags), IsSet{}, Add{}, total);
}

// ---- scan

template <class Engine>
void compact_offsets(Engine& engine, Out<Index> offsets, In<Index> starts, In<Index> stops) {
  scan(engine, over(Lists(starts, stops, starts.size())), SizeOfList{}, Add{}, offsets);
}

template <class Engine>
void scan_maps(Engine& engine, Out<std::uint64_t> scales, Out<std::uint64_t> shifts,
               In<Index> values) {
  const auto map_of = SERRATE_LAMBDA(Index /*i*/, Index value) { return Compose::of(value); };
  const auto emit = SERRATE_LAMBDA(Index /*i*/, Compose::State before) {
    return together(before.scale, before.shift);
  };
  scan(engine, over(values), map_of, Compose{}, emit, scales, shifts);
}

template <class Engine>
void scan_in_place(Engine& engine, Out<Index> values) {
  scan(engine, over(values.subspan(0, values.size() - 1)), Itself{}, Add{}, values);
}

template <class Engine>
void scan_flags(Engine& engine, Out<Index> sums, In<std::int8_t> flags) {
  checked_copy(engine, sums, running_offsets(engine, over(flags), IsSet{}));
}

template <class Engine>
void checked_sums(Engine& engine, Out<Index> sums, In<Index> values) {
  scan(engine, over(values), CheckedValue{}, Add{}, sums);
}

// ---- select

template <class Engine>
void project_index(Engine& engine, Out<Index> carry, Out<Index> next, In<Index> index) {
  const auto is_present = SERRATE_LAMBDA(Index /*i*/, Index item) { return item >= 0; };
  const auto item = SERRATE_LAMBDA(Index i, Index /*slot*/) { return index[i]; };
  const Selection present = select(engine, over(index), is_present, item, carry);
  store_slots(engine, present, next);
}

template <class Engine>
void describe_flags(Engine& engine, Out<Index> before, Out<Index> is_kept, Out<Index> visits,
                    In<std::int8_t> flags) {
  const auto keep = SERRATE_LAMBDA(Index i, std::int8_t flag) {
    atomic_add(visits, i, 1);
    return flag != 0;
  };
  const Selection kept = select(engine, over(flags), keep);
  map(engine, over(kept.size() + 3), Describe{kept}, before, is_kept);
}

template <class Engine>
void describe_words(Engine& engine, Out<Index> before, Out<Index> is_kept, In<std::uint64_t> words,
                    Index count) {
  const auto flags = SERRATE_LAMBDA(Index word) { return words[word]; };
  const Selection kept = select_by_words(engine, count, flags);
  map(engine, over(kept.size() + 3), Describe{kept}, before, is_kept);
}

template <class Engine>
void emit_flags(Engine& engine, Out<Index> positions, Out<Index> total, In<std::int8_t> flags) {
  const auto emit = SERRATE_LAMBDA(Index i, Index slot) { atomic_add(positions, slot, i + 1); };
  const Selection kept = select(engine, over(flags), IsSet{}, emit);
  map(engine, over(1), Progression{read_total(engine, kept), 0}, total);
}

template <class Engine>
void slots_of_flags(Engine& engine, Out<std::int32_t> slots, In<std::int8_t> flags,
                    In<Index> only) {
  store_slots(engine, select(engine, over(flags), IsSet{}), slots, lists_of(only).joined());
}

template <class Engine>
void checked_odd(Engine& engine, Out<Index> odd, Out<Index> positions, Out<Index> slots,
                 In<Index> values, bool in_steps) {
  const auto keep = SERRATE_LAMBDA(Index i, Index value) {
    return checked(value % 2 != 0, NotNegative{}(i, value));
  };
  const auto pair = SERRATE_LAMBDA(Index i, Index /*slot*/) { return together(values[i], i); };
  const Selection kept = in_steps ? select(engine, over(values), keep)
                                  : select(engine, over(values), keep, pair, odd, positions);
  if (in_steps) for_each_kept(engine, kept, pair, odd, positions);
  store_slots(engine, kept, slots);
}

template <class Engine>
void ranks_of_flags(Engine& engine, Out<Index> ranks, Out<Index> kept_offsets,
                    In<std::int8_t> flags, In<Index> offsets, Index expected) {
  select_ranks(engine, window_of(offsets), flags, IsSet{}, expected, ranks, kept_offsets);
}

template <class Engine, class T>
void keep_changes(Engine& engine, Out<T> items, Out<Index> kept_offsets, In<Index> offsets,
                  bool only_rises) {
  select_in_place(engine, window_of(offsets), items, Changes{only_rises}, kept_offsets);
}

// ---- for_each_item

template <class Engine>
void fill_from_starts(Engine& engine, Out<Index> carry, In<Index> offsets, In<Index> starts) {
  const auto positions = SERRATE_LAMBDA(Index list) { return Progression{starts[list], 1}; };
  for_each_item(engine, items_of(offsets, starts.size()), positions, carry);
}

template <class Engine, OffsetType Offset>
void visit_places(Engine& engine, Out<Index> places, Out<Index> positions, In<Offset> offsets) {
  const auto visit = SERRATE_LAMBDA(Place item) {
    atomic_add(places, item.slot, wrapping_add(packed(item.list, 1), item.rank));
    atomic_store(positions, item.slot, item.position);
  };
  for_each_item(engine, items_of(offsets, offsets.size() - 1, places.size()), visit);
}

template <class Engine>
void visit_regular(Engine& engine, Out<Index> places, Index lists, Index each) {
  const ItemsOf<RegularOffsets> items{{each, lists}, places.size()};
  for_each_item(engine, items, MarkRegular{places});
}

template <class Engine>
void fill_bytes(Engine& engine, Out<std::uint8_t> bytes, In<Index> offsets, In<Index> firsts,
                In<Index> steps) {
  const auto run_of = SERRATE_LAMBDA(Index list) { return Progression{firsts[list], steps[list]}; };
  for_each_item(engine, items_of(offsets, offsets.size() - 1), run_of, bytes);
}

template <class Engine>
void fill_positions(Engine& engine, Out<Index> places, In<Index> offsets) {
  const auto run_of = SERRATE_LAMBDA(Index list) { return Progression{packed(list, 0), 1}; };
  for_each_item(engine, items_in_any_order(offsets, offsets.size() - 1), run_of, places);
}

template <class Engine>
void checked_items(Engine& engine, Out<Index> copy, Out<Index> places, In<Index> items,
                   In<Index> offsets) {
  const auto run_of = SERRATE_LAMBDA(Index list) { return CheckedRun{items, offsets[list], list}; };
  for_each_item(engine, items_of(offsets, offsets.size() - 1), run_of, copy, places);
}

// ---- segmented_reduce

template <class Engine, class Item>
void digest_lists(Engine& engine, Out<Index> digests, In<Item> items, In<Index> offsets) {
  segmented_reduce(engine, lists_of(offsets), items, Digest{digests});
}

template <class Engine>
void digest_regular(Engine& engine, Out<Index> digests, In<Index> items, Index size) {
  segmented_reduce(engine, RegularLists{{size, digests.size()}}, items, Digest{digests});
}

template <class Engine, class T>
void sum_lists(Engine& engine, Out<T> sums, In<T> items, In<Index> offsets) {
  segmented_reduce(engine, lists_of(offsets), items, Total<T>{sums});
}

template <class Engine>
void fold_short_apart(Engine& engine, Out<Index> folds, In<Index> items, In<Index> offsets) {
  segmented_reduce(engine, lists_of(offsets), items, Horner{folds}, Total<Index>{folds});
}

template <class Engine>
void or_lists(Engine& engine, Out<Index> ors, Out<Index> visits, In<std::int8_t> items,
              In<Index> offsets) {
  segmented_reduce(engine, lists_of(offsets), items, TwoBits{ors, visits});
}

// ---- segmented_sort, partition and the inverse

template <class Engine>
void argsort_by_digit(Engine& engine, Out<Index> ranks, Out<Index> digits, In<Index> values,
                      In<Index> offsets, bool ascending) {
  const auto digit = SERRATE_LAMBDA(Index /*i*/, Index value) { return value % 10; };
  const In<Index> keys =
      segmented_argsort(engine, offsets, offsets.size() - 1, over(values), digit, ascending, ranks);
  checked_copy(engine, digits, keys);
}

template <class Engine, class Key, class Rank>
void partition_keys(Engine& engine, Out<Rank> counts, Out<Rank> ranks, In<Key> keys) {
  partition(engine, over(keys), Itself{}, counts, ranks);
}

template <class Engine>
void invert_index(Engine& engine, Out<Index> inverse, Out<Index> verdict, In<Index> index) {
  const bool found =
      invert(engine, inverse.subspan(0, index.size()), window_of(index), index.data());
  map(engine, over(1), Progression{found ? 1 : 0, 0}, verdict);
}

SERRATE_INSTANTIATE(last_positions)
SERRATE_INSTANTIATE(map_each)
SERRATE_INSTANTIATE(run_once)
SERRATE_INSTANTIATE(store_multiples, Index)
SERRATE_INSTANTIATE(store_multiples, std::int32_t)
SERRATE_INSTANTIATE(store_multiples, std::int8_t)
SERRATE_INSTANTIATE(checked_copy)
SERRATE_INSTANTIATE(checked_pairs)
SERRATE_INSTANTIATE(report_each)
SERRATE_INSTANTIATE(check_in_stages)
SERRATE_INSTANTIATE(mix_bytes)
SERRATE_INSTANTIATE(gather_items)
SERRATE_INSTANTIATE(map_grid)
SERRATE_INSTANTIATE(check_grid)
SERRATE_INSTANTIATE(checked_grid)
SERRATE_INSTANTIATE(mark_pieces)
SERRATE_INSTANTIATE(mark_late_pieces)
SERRATE_INSTANTIATE(total_size)
SERRATE_INSTANTIATE(checked_total)
SERRATE_INSTANTIATE(summarize)
SERRATE_INSTANTIATE(total_flags)
SERRATE_INSTANTIATE(compact_offsets)
SERRATE_INSTANTIATE(scan_maps)
SERRATE_INSTANTIATE(scan_in_place)
SERRATE_INSTANTIATE(scan_flags)
SERRATE_INSTANTIATE(checked_sums)
SERRATE_INSTANTIATE(project_index)
SERRATE_INSTANTIATE(describe_flags)
SERRATE_INSTANTIATE(describe_words)
SERRATE_INSTANTIATE(emit_flags)
SERRATE_INSTANTIATE(slots_of_flags)
SERRATE_INSTANTIATE(checked_odd)
SERRATE_INSTANTIATE(ranks_of_flags)
SERRATE_INSTANTIATE(keep_changes, Index)
SERRATE_INSTANTIATE(keep_changes, std::uint8_t)
SERRATE_INSTANTIATE(fill_from_starts)
SERRATE_INSTANTIATE(visit_places, Index)
SERRATE_INSTANTIATE(visit_places, std::int32_t)
SERRATE_INSTANTIATE(visit_places, std::uint32_t)
SERRATE_INSTANTIATE(visit_regular)
SERRATE_INSTANTIATE(fill_bytes)
SERRATE_INSTANTIATE(fill_positions)
SERRATE_INSTANTIATE(checked_items)
SERRATE_INSTANTIATE(digest_lists, Index)
SERRATE_INSTANTIATE(digest_lists, std::int8_t)
SERRATE_INSTANTIATE(digest_regular)
SERRATE_INSTANTIATE(sum_lists, Index)
SERRATE_INSTANTIATE(sum_lists, float)
SERRATE_INSTANTIATE(sum_lists, double)
SERRATE_INSTANTIATE(sum_lists, std::uint8_t)
SERRATE_INSTANTIATE(fold_short_apart)
SERRATE_INSTANTIATE(or_lists)
SERRATE_INSTANTIATE(argsort_by_digit)
SERRATE_INSTANTIATE(partition_keys, std::int8_t, std::uint32_t)
SERRATE_INSTANTIATE(partition_keys, Index, std::uint8_t)
SERRATE_INSTANTIATE(invert_index)

}  // namespace serrate::detail::probes
