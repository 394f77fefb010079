// What a host thread does to a batch of short lists before it runs them. On lists of about three
// items, missed branches cost more than all else.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <serrate/arrays/detail/steps.hpp>

namespace serrate::detail::arrays {

/// Lists of up to this mean size are worth such care.
inline constexpr Index usual_size = 8;

/// The bytes of a batch's prepared members.
inline constexpr Index batch_bytes = 16384;

template <class Fold>
struct Adding {
  const Fold& fold;
  typename Fold::State& state;
  Places<1> place;

  template <class... Values>
  SERRATE_FUNCTION void operator()(const Values&... values) const {
    fold.add(state, place, values...);
  }
};

/// Folds items in one loop for all the lists, after another that applies a first filter without a
/// branch.
template <class T, class Stage, class Fold>
Index run_batch(const Steps<ItemSource<T>, Stage>& steps, Range batch,
                const FoldShortList<Fold>& worker) {
  const Index first = batch.begin;
  const Index count = batch.end - first;
  constexpr Index room = usual_size * host_batch_lists;
  const Offsets offsets = steps.source.shape.first;
  const Index base = offsets[first];
  const Index items = offsets[first + count] - base;
  Index longest = 0;
  for (Index k = 0; k < count; ++k) longest = greater(longest, offsets.size_of(first + k));
  if constexpr (sizeof(typename Fold::State) * host_batch_lists <= batch_bytes) {
    if (items <= usual_size * count && longest <= short_virtual_list) {
      // The list that starts at each item; the last of several wins, as the others are empty.
      std::array<std::uint16_t, room + 1> heads;
      std::fill_n(heads.begin(), items, 0);
      for (Index k = 0; k < count; ++k) heads[offsets[first + k] - base] = k;

      std::array<std::uint32_t, room + 1> admitted;  // A list above an item.
      Index kept = 0;
      for (std::uint32_t i = 0, list = 0; i < items; ++i) {
        list = greater(list, heads[i]);
        admitted[kept] = list << 16U | i;
        kept += Split<Stage>::admits(steps.stage, steps.source.items[base + i]) ? 1 : 0;
      }

      Uninitialised<typename Fold::State> states[host_batch_lists];
      for (Index k = 0; k < count; ++k) states[k].value = worker.reducer.start();
      const auto rest = Split<Stage>::rest(steps.stage);
      for (Index k = 0; k < kept; ++k) {
        const Index list = admitted[k] >> 16U;
        const Index at = base + (admitted[k] & 0xffffU);
        const Places<1> place{{at - offsets[first + list]}};
        const Adding<Fold> add{worker.reducer, states[list].value, place};
        rest(first + list, add, steps.source.items[at]);
      }
      for (Index k = 0; k < count; ++k) {
        worker.reducer.finish(states[k].value, steps, first + k);
      }
      return count;
    }
  }
  for (Index k = 0; k < count; ++k) worker(steps, first + k);
  return count;
}

/// The short lists of a batch, whose members are prepared.
template <class Source>
struct PreparedSource {
  Shape shape;
  Index first;
  const std::uint16_t* starts;
  const typename Source::Slot* slots;

  template <class Sink>
  [[nodiscard]] SERRATE_FUNCTION bool visit_short(Index list, const Sink& sink) const {
    const Index size = shape.first.size_of(list);
    if (size > Source::longest) return false;
    const auto* const own = slots + starts[list - first];
    Places<Source::width> places{};
    Source::nest(
        places, 0, static_cast<int>(size), [own](int k) { return own[k].value; }, sink);
    return true;
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_at(Index list, const Places<Source::width>& places,
                                 const Sink& sink) const {
    const auto* const own = slots + starts[list - first];
    Source::pick(
        places, [own](Index k) { return own[k].value; }, sink);
  }
};

/// Prepares the members of all the lists first, in one loop, so that no tuple waits for one.
template <int width, class T, class Prepare, class Stage, class Worker>
requires(!std::is_same_v<Prepare, Unprepared>) Index
    run_batch(const Steps<TupleSource<width, T, Prepare>, Stage>& steps, Range batch,
              const Worker& worker) {
  const Index first = batch.begin;
  const Index count = batch.end - first;
  using Source = TupleSource<width, T, Prepare>;
  constexpr int longest = Source::longest;
  constexpr Index room = clamp(batch_bytes / sizeof(typename Source::Slot), longest, 2048);
  const Source& source = steps.source;
  std::array<Index, room + usual_size> positions;
  std::array<std::uint16_t, host_batch_lists> starts;
  Index members = 0;
  Index lists = 0;
  for (; lists < count && members + longest <= room; ++lists) {
    const Index start = source.starts[first + lists];
    const Index size = source.shape.first.size_of(first + lists);
    const Index wanted = is_below(size - width, longest - width + 1) ? size : 0;
    // So many are stored however short the list is, and later lists overwrite them.
    for (Index k = 0; k < usual_size; ++k) positions[members + k] = start + k;
    for (Index k = usual_size; k < wanted; ++k) positions[members + k] = start + k;
    starts[lists] = members;
    members += wanted;
  }
  typename Source::Slot slots[room];
  for (Index k = 0; k < members; ++k) slots[k].value = source.prepare(source.items[positions[k]]);
  const PreparedSource<Source> prepared{source.shape, first, starts.data(), slots};
  return run_batch(Steps<PreparedSource<Source>, Stage>{prepared, steps.stage},
                   Range{first, first + lists}, worker);
}

}  // namespace serrate::detail::arrays
