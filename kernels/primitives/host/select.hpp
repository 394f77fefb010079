// The host selects a word of flags at a time, and lists the kept positions without a branch.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/host/flags.hpp>
#include <serrate/kernels/primitives/host/map.hpp>

namespace serrate::detail {

/// Counts the flags that `pack_flags` has stored.
Selection count_flags(HostEngine& engine, const SelectionScratch& scratch);

template <OffsetType T>
void run_slots(HostEngine& engine, const Selection& kept, Out<T> slots, Lists<Index> only);

template <class Flags>
std::uint64_t flags_of_word(const Flags& flags, Index word, Index count) {
  const Index first = word * Selection::word_bits;
  std::array<Byte, Selection::word_bits> bytes{};
  const auto note = [&](Index k, bool flag) { bytes[k] = flag; };
  evaluate_tile(flags, first, lesser(count - first, Selection::word_bits), note);
  return pack_word(bytes);
}

template <class Flags>
void pack_flags(HostEngine& engine, const SelectionScratch& scratch, const Flags& flags) {
  for_ranges(engine, "flags", scratch.words(), Selection::word_bits, [=](Index begin, Index end) {
    for (Index word = begin; word < end; ++word) {
      scratch.bits[word] = flags_of_word(flags, word, scratch.size);
    }
  });
}

/// Emits the kept items of `words`, of which the first has `slot`. It asks for the flags of each
/// word in turn, as `flags_of(word, slot)`.
template <class FlagsOf, class Emit, class... Items>
void emit_kept(Range words, Index slot, const FlagsOf& flags_of, const Emit& emit,
               const Outputs<Items...>& outputs, Stores stores) {
  constexpr Index room = host_select_words * Selection::word_bits;
  Stream<room, Items...> stream(outputs, {slot, none}, stores);
  alignas(page_bytes) std::array<std::int32_t, room> places;
  for (Index first = words.begin; first < words.end; first += host_select_words) {
    Index size = 0;
    for (Index word = 0; word < lesser(host_select_words, words.end - first); ++word) {
      const std::uint64_t bits = flags_of(first + word, slot + size);
      list_set_bits(bits, static_cast<std::int32_t>(word * Selection::word_bits), &places[size]);
      size += count_bits(bits);
    }
    if constexpr (requires { emit.items_read(); }) {
      const bool is_dense = size * cache_line_bytes >= room * Index{sizeof(*emit.items_read())};
      if (is_dense) read_ahead(emit.items_read() + first * Selection::word_bits, room);
    }
    const Tiles<Items...> tiles = stream.tiles();
    SERRATE_INDEPENDENT
    for (Index k = 0; k < size; ++k) {
      tiles.store(k,
                  values_of(result_of(emit, first * Selection::word_bits + places[k], slot + k)));
    }
    stream.put(size);
    slot += size;
  }
}

template <class Emit, class Results>
void run_kept(HostEngine& engine, const Selection& kept, const Emit& emit, const Results& outputs) {
  if (kept.total() > outputs.room()) return engine.fault().raise();
  const Stores stores = stores_for(engine, outputs, kept.total(), Stores::direct);
  const auto flags_of = [=](Index word, Index /*slot*/) { return kept.bits(word); };
  const Index words = Selection::words_for(kept.size());
  for_ranges(engine, "kept", words, Selection::word_bits, [=](Index begin, Index end) {
    const Index slot = kept.before(begin * Selection::word_bits);
    emit_kept({begin, end}, slot, flags_of, emit, outputs, stores);
  });
}

/// One chunk needs no count beforehand, and so reads its input once.
template <class Flags, class Emit, class Results>
void run_select(HostEngine& engine, const SelectionScratch& scratch, const Flags& flags,
                const Emit& emit, const Results& outputs) {
  if (engine.chunks_for(scratch.size) > 1) {
    pack_flags(engine, scratch, flags);
    return run_kept(engine, count_flags(engine, scratch), emit, outputs);
  }
  const Stores stores = stores_for(engine, outputs, scratch.size, Stores::direct);
  const auto flags_of = [=](Index word, Index slot) {
    scratch.counts[word] = slot;
    return scratch.bits[word] = flags_of_word(flags, word, scratch.size);
  };
  for_chunks(engine, "select", 1, [=](Index /*chunk*/) {
    emit_kept({0, scratch.words()}, 0, flags_of, emit, outputs, stores);
  });
  if (scratch.selection().total() > outputs.room()) engine.fault().raise();
}

}  // namespace serrate::detail
