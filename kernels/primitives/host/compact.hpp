#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/host/flags.hpp>
#include <serrate/kernels/primitives/host/ranks.hpp>
#include <serrate/kernels/primitives/host/storing.hpp>

namespace serrate::detail {

template <class Keep>
auto as_flag(const Keep& keep) {
  return [&keep](Index i) { return static_cast<bool>(keep(i)); };
}

template <class Watch, class Inspect>
auto as_flag(const Watched<Watch, Inspect>& keep) {
  const auto inspect = [&keep](Index i) {
    const auto item = keep.inspect(i);
    return checked(static_cast<bool>(item.value), item.check);
  };
  return Watched<Watch, decltype(inspect)>{keep.watch, inspect};
}

/// The flags of the items of word number `word`, of `count` items in all.
template <class Keep>
std::uint64_t flag_word(const Keep& keep, Index word, Index count) {
  const Index first = word * Ranks::word_bits;
  std::array<std::uint8_t, Ranks::word_bits> flags{};
  const Index size = lesser(count - first, Ranks::word_bits);
  prepare_tile(keep, first, size);
  evaluate_tile(as_flag(keep), first, size, flags.data());
  return pack_flags(flags);
}

template <class Keep>
Ranks rank(HostEngine& engine, Index count, Keep keep) {
  count = greater(count, 0);
  const Index words = Ranks::words_for(count);
  std::uint64_t* const bits = engine.scratch<std::uint64_t>(words).data();
  Index* const counts = engine.scratch<Index>(words).data();
  for_ranges(engine, "flags", words, Ranks::word_bits, [=](Index begin, Index end) {
    for (Index word = begin; word < end; ++word) bits[word] = flag_word(keep, word, count);
  });
  count_flags(engine, bits, counts, words);
  return {bits, counts, count};
}

template <class Emit>
void compact(HostEngine& engine, Ranks ranks, Emit emit) {
  const Index words = Ranks::words_for(ranks.size());
  for_ranges(engine, "compact", words, Ranks::word_bits, [=](Index begin, Index end) {
    Index kept = ranks.before(begin * Ranks::word_bits);
    for (Index word = begin; word < end; ++word) {
      for (std::uint64_t bits = ranks.bits(word); bits != 0; bits &= bits - 1) {
        emit(word * Ranks::word_bits + std::countr_zero(bits), kept++);
      }
    }
  });
}

/// Streams the kept items of `words`, of which the first has rank `kept`. It asks for the flags of
/// each word in turn, as `flags_of(word, kept)`, and drops what the outputs have no room for.
template <class Span, int width, class FlagsOf, class Value>
void stream_kept(const Destination<Span, width>& to, Range words, Index kept,
                 const FlagsOf& flags_of, const Value& value) {
  constexpr Index room = host_compact_words * Ranks::word_bits;
  auto stream = to.template stream_from<room>(kept);
  alignas(page_bytes) std::array<std::int32_t, room> places;
  for (Index first = words.begin; first < words.end; first += host_compact_words) {
    const Index count = lesser(host_compact_words, words.end - first);
    prepare_tile(value, first * Ranks::word_bits, count * Ranks::word_bits);
    Index size = 0;
    for (Index word = 0; word < count; ++word) {
      const std::uint64_t bits = flags_of(first + word, kept + size);
      list_set_bits(bits, static_cast<std::int32_t>(word * Ranks::word_bits), &places[size]);
      size += count_bits(bits);
    }
    SERRATE_INDEPENDENT
    for (Index k = 0; k < size; ++k) {
      stage_result(stream, k, value(first * Ranks::word_bits + places[k], kept + k));
    }
    stream.put(clamp(to.size() - kept, 0, size));
    kept += size;
  }
}

template <class Span, int width, class Value>
void compact(HostEngine& engine, Ranks ranks, StoringKept<Span, width, Value> emit) {
  const Destination to(engine, emit.outputs, ranks.total());
  if (to.size() < ranks.total()) return engine.fault().raise();
  const auto flags_of = [=](Index word, Index /*kept*/) { return ranks.bits(word); };
  const Index words = Ranks::words_for(ranks.size());
  for_ranges(engine, "compact", words, Ranks::word_bits, [=](Index begin, Index end) {
    stream_kept(to, {begin, end}, ranks.before(begin * Ranks::word_bits), flags_of, emit.value);
  });
}

/// One share needs no count beforehand, and so reads its input once.
template <class Keep, class Span, int width, class Value>
Ranks compact(HostEngine& engine, Index count, Keep keep, StoringKept<Span, width, Value> emit) {
  if (engine.shares_for(count) > 1) {
    const Ranks ranks = rank(engine, count, keep);
    compact(engine, ranks, emit);
    return ranks;
  }
  count = greater(count, 0);
  const Index words = Ranks::words_for(count);
  std::uint64_t* const bits = engine.scratch<std::uint64_t>(words).data();
  Index* const counts = engine.scratch<Index>(words).data();
  const auto flags_of = [=](Index word, Index kept) {
    counts[word] = kept;
    return bits[word] = flag_word(keep, word, count);
  };
  const Destination to(engine, emit.outputs, count);
  for_shares(engine, "compact", 1, [=](Index /*share*/) {
    stream_kept(to, {0, words}, 0, flags_of, emit.value);
  });
  const Ranks ranks(bits, counts, count);
  if (to.size() < ranks.total()) engine.fault().raise();
  return ranks;
}

template <class Inspect, class Emit>
Ranks checked_compact(HostEngine& engine, Index count, Inspect inspect, Emit emit) {
  return compact(engine, count, Watched<HostEngine::Reporter, Inspect>{engine.watch(), inspect},
                 emit);
}

}  // namespace serrate::detail
