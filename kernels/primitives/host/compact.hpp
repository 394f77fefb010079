#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/host/ranks.hpp>
#include <serrate/kernels/primitives/host/storing.hpp>

namespace serrate::detail {

/// Packs 64 bytes, each 0 or 1, into a word. The product gathers eight of them in its top byte.
inline std::uint64_t pack_flags(const std::array<std::uint8_t, Ranks::word_bits>& flags) {
  constexpr std::uint64_t gather =
      std::endian::native == std::endian::little ? 0x0102040810204080 : 0x8040201008040201;
  const auto octets = std::bit_cast<std::array<std::uint64_t, 8>>(flags);
  std::uint64_t word = 0;
  for (unsigned k = 0; k < octets.size(); ++k) word |= (octets[k] * gather) >> 56U << (8 * k);
  return word;
}

template <class Keep>
auto as_flag(const Keep& keep) {
  return [&keep](Index i) { return static_cast<bool>(keep(i)); };
}

template <class Inspect>
auto as_flag(const Watched<HostEngine::Reporter, Inspect>& keep) {
  const auto inspect = [&keep](Index i) {
    const auto item = keep.inspect(i);
    return checked(static_cast<bool>(item.value), item.check);
  };
  return Watched<HostEngine::Reporter, decltype(inspect)>{keep.watch, inspect};
}

/// The flags of the items of word number `word`, of `count` items in all.
template <class Keep>
std::uint64_t flag_word(const Keep& keep, Index word, Index count) {
  const Index first = word * Ranks::word_bits;
  std::array<std::uint8_t, Ranks::word_bits> flags{};
  evaluate_tile(as_flag(keep), first, lesser(count - first, Ranks::word_bits), flags.data());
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
  auto stream = to.stream_from(kept);
  for (Index word = words.begin; word < words.end; ++word) {
    std::uint64_t bits = flags_of(word, kept);
    const Index size = count_bits(bits);
    SERRATE_UNROLL_BY(4)
    for (Index k = 0; k < size; ++k, bits &= bits - 1) {
      stage_result(stream, k, value(word * Ranks::word_bits + __builtin_ctzll(bits), kept + k));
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
