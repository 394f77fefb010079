#include <serrate/kernels/primitives/host/ranks.hpp>

#include <array>
#include <bit>
#include <cstring>

#include <serrate/kernels/primitives/host/flags.hpp>
#include <serrate/kernels/primitives/host/scan.hpp>
#include <serrate/kernels/primitives/host/stream.hpp>
#include <serrate/kernels/primitives/operators.hpp>

namespace serrate::detail {
namespace {

constexpr unsigned nibble_bits = 4;

/// For four flags, the ranks of the set ones among them, and -1 for the others.
template <class T>
constexpr auto nibble_ranks = [] {
  std::array<std::array<T, nibble_bits>, 1U << nibble_bits> table{};
  for (unsigned flags = 0; flags < table.size(); ++flags) {
    for (unsigned k = 0; k < nibble_bits; ++k) {
      table[flags][k] = ((flags >> k) & 1U) != 0 ? std::popcount(flags & ((1U << k) - 1)) : -1;
    }
  }
  return table;
}();

/// Stores the ranks of the items of a whole word, counted from `before`.
template <class T>
void spread_word(std::uint64_t bits, Index before, T* ranks) {
  using Signed = std::make_signed_t<T>;
  using Four [[gnu::vector_size(nibble_bits * sizeof(T))]] = Signed;
  using Wrapping [[gnu::vector_size(sizeof(Four))]] = std::make_unsigned_t<T>;
  for (Index k = 0; k < Ranks::word_bits; k += nibble_bits, bits >>= nibble_bits) {
    const std::uint64_t flags = bits % (1U << nibble_bits);
    Four own;
    std::memcpy(&own, &nibble_ranks<Signed>[flags], sizeof own);
    const Wrapping four = (Wrapping(own) + std::make_unsigned_t<T>(before)) | Wrapping(own < 0);
    std::memcpy(ranks + k, &four, sizeof four);
    before += count_bits(flags);
  }
}

}  // namespace

alignas(cache_line_bytes) constexpr std::array<SetBits, 256> set_bits_of_byte = [] {
  std::array<SetBits, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned bits = byte, k = 0; bits != 0; bits &= bits - 1) {
      table[byte][k++] = std::countr_zero(bits);
    }
  }
  return table;
}();

void count_flags(HostEngine& engine, const std::uint64_t* bits, Index* counts, Index words) {
  scan(
      engine, words - 1, Add{}, [=](Index word) { return Index{count_bits(bits[word])}; },
      [=](Index word, Index before) { counts[word] = before; });
}

template <OffsetType T>
void spread_ranks(HostEngine& engine, Out<T> out, Ranks ranks, Range positions) {
  const Index begin = clamp(positions.begin, 0, ranks.size());
  const Window<T> slots = out.subspan(begin, distance(begin, lesser(positions.end, ranks.size())));
  const auto compute = [=](Index first, Index size, T* items) {
    const Index skip = begin % Ranks::word_bits;
    Index k = 0;
    for (; k + Ranks::word_bits <= size; k += Ranks::word_bits) {
      const Index at = begin + first + k;
      std::uint64_t bits = ranks.bits(at / Ranks::word_bits) >> skip;
      if (skip != 0) bits |= ranks.bits(at / Ranks::word_bits + 1) << (Ranks::word_bits - skip);
      spread_word(bits, ranks.before(at), items + k);
    }
    for (; k < size; ++k) items[k] = static_cast<T>(ranks.rank_or_missing(begin + first + k));
  };
  write_tiles<Ranks::word_bits>(engine, slots, compute);
}

template void spread_ranks(HostEngine&, Out<std::int32_t>, Ranks, Range);
template void spread_ranks(HostEngine&, Out<std::uint32_t>, Ranks, Range);
template void spread_ranks(HostEngine&, Out<std::int64_t>, Ranks, Range);

}  // namespace serrate::detail
