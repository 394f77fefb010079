#include <serrate/kernels/unions_fill.hpp>

#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/aligned_blocks.hpp>
#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/sort_keys.hpp>

namespace serrate::detail::union_array {
namespace {

/// Eight tags.
using Octet = std::uint64_t;

Octet repeated(Index tag) { return static_cast<std::uint8_t>(tag) * Octet{0x0101010101010101}; }

/// Adds byte by byte: no carry leaves a byte.
SERRATE_FUNCTION Octet add_tags(Octet a, Octet b) {
  constexpr Octet low_bits = 0x7f7f7f7f7f7f7f7f;
  return ((a & low_bits) + (b & low_bits)) ^ ((a ^ b) & ~low_bits);
}

/// Stores `base` plus the tags of `from`, or `base` alone if there are none, in `count` slots.
template <class Engine>
void fill_tags(Engine& engine, Out<ByteTag> out, Index count, Window<const ByteTag> from,
               Index base) {
  const Window<ByteTag> slots = out.subspan(0, count);
  const AlignedBlocks<ByteTag, sizeof(Octet)> blocks(slots.data(), slots.size());
  const Out<Octet> octets = out.from(blocks.begin(0)).template as<Octet>();
  const Octet bases = repeated(base);
  const auto constant = SERRATE_LAMBDA(Index /*block*/) { return bases; };
  const auto shifted = SERRATE_LAMBDA(Index block) {
    Octet octet = 0;
    memcpy(&octet, from.data() + blocks.begin(block), sizeof octet);
    return add_tags(octet, bases);
  };
  const auto loose = SERRATE_LAMBDA(Index k) {
    const Index i = blocks.loose(k);
    slots.store(i, static_cast<ByteTag>(wrapping_add(from.size() == 0 ? 0 : from[i], base)));
  };
  if (from.size() == 0) {
    tabulate(engine, octets, blocks.count(), constant);
  } else {
    tabulate(engine, octets, blocks.count(), shifted);
  }
  map(engine, blocks.loose_count(), loose);
}

struct Claims {
  struct State {
    Index slots;
    Index overlaps;  ///< Lists that start before their predecessor ends.
  };
  SERRATE_FUNCTION static State neutral() { return {0, 0}; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return {wrapping_add(a.slots, b.slots), a.overlaps + b.overlaps};
  }
};

/// Where lists overlap, a slot goes to the greatest running number, which takes three rounds.
enum class Round : std::uint8_t { clear, bid, award };

template <class Engine, class Tag, class Bits>
void fill_nested(Engine& engine, Out<Tag> tags, Out<Bits> index, Out<Index> cursors, Tag tag,
                 In<Index> counts, Index lists) {
  lists = within(lists, cursors, counts);
  const Window<const Index> starts = In<Index>(cursors).subspan(0, lists);
  const Window<const Index> sizes = counts.subspan(0, lists);
  const Index room = lesser(tags.size(), index.size());
  const Out<Index> offsets = engine.template scratch<Index>(lists + 1);
  const Out<Claims::State> total = engine.template scratch<Claims::State>(1);

  const auto claim = SERRATE_LAMBDA(Index i)->Claims::State {
    const Index previous = greater(i - 1, 0);
    const Index taken = i == 0 ? 0 : wrapping_add(starts[previous], greater(sizes[previous], 0));
    const Index size = greater(sizes[i], 0);
    if (size > 0 && !(is_below(starts[i], room) && size <= room - starts[i])) {
      tags.fault().raise();
      return {0, 1};
    }
    return {size, Index{starts[i] < taken}};
  };
  const auto emit = SERRATE_LAMBDA(Index i, Claims::State before) {
    offsets.store(i, before.slots);
    if (i == lists) total.store(0, before);
  };
  scan(engine, lists, Claims{}, claim, emit);
  const Claims::State claims = engine.read(total, 0);

  if (claims.overlaps == 0) {
    const auto visit = SERRATE_LAMBDA(Place item) {
      const Index slot = starts[item.list] + item.rank;
      index.store(slot, item.position);
      tags.store(slot, tag);
    };
    expand(engine, offsets, lists, claims.slots, visit);
  } else {
    for (const Round round : {Round::clear, Round::bid, Round::award}) {
      const auto visit = SERRATE_LAMBDA(Place item) {
        const Index slot = starts[item.list] + item.rank;
        const auto number = static_cast<Bits>(item.position);
        if (round == Round::clear) atomic_store(index, slot, 0);
        if (round == Round::bid) atomic_max(index, slot, number);
        if (round == Round::award && index[slot] == number) tags.store(slot, tag);
      };
      expand(engine, offsets, lists, claims.slots, visit);
    }
  }
  const Window<Index> moving = cursors.subspan(0, lists);
  const auto advance = SERRATE_LAMBDA(Index i) { return wrapping_add(moving[i], sizes[i]); };
  tabulate(engine, cursors, lists, advance);
}

}  // namespace

template <class Engine, OffsetType Offset>
void fillindex(Engine& engine, Out<Index> new_index, Index slot, In<Offset> index, Index length) {
  const Window<const Offset> from = index.subspan(0, length);
  tabulate(
      engine, new_index.from(slot), from.size(), SERRATE_LAMBDA(Index i) { return from[i]; });
}
SERRATE_COMPILE(fillindex, SERRATE_OFFSET_TYPES)

template <class Engine>
void fillindex_count(Engine& engine, Out<Index> new_index, Index slot, Index length) {
  tabulate(
      engine, new_index.from(slot), length, SERRATE_LAMBDA(Index i) { return i; });
}
SERRATE_COMPILE(fillindex_count, SERRATE_NO_TYPES)

template <class Engine>
void filltags(Engine& engine, Out<ByteTag> new_tags, Index slot, In<ByteTag> tags, Index length,
              Index base) {
  const Window<const ByteTag> from = tags.subspan(0, length);
  fill_tags(engine, new_tags.from(slot), from.size(), from, base);
}
SERRATE_COMPILE(filltags, SERRATE_NO_TYPES)

template <class Engine>
void filltags_const(Engine& engine, Out<ByteTag> new_tags, Index slot, Index length, Index base) {
  fill_tags(engine, new_tags.from(slot), length, {}, base);
}
SERRATE_COMPILE(filltags_const, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void fillna(Engine& engine, Out<Index> new_index, In<Offset> index, Index length) {
  const Window<const Offset> from = index.subspan(0, length);
  const auto value = SERRATE_LAMBDA(Index i) { return greater(Index{from[i]}, 0); };
  tabulate(engine, new_index, from.size(), value);
}
SERRATE_COMPILE(fillna, SERRATE_OFFSET_TYPES)

template <class Engine, class Tag, class Offset>
requires TagFor<Tag, Offset>
void nestedfill_tags_index(Engine& engine, Out<Tag> tags, Out<Offset> index, InOut<Index> cursors,
                           std::type_identity_t<Tag> tag, In<Index> counts, Index lists) {
  fill_nested(engine, tags, index.template as<BitsOf<Offset>>(), cursors, tag, counts, lists);
}
SERRATE_COMPILE(nestedfill_tags_index, SERRATE_TAG_AND_INDEX)

}  // namespace serrate::detail::union_array
