#include <serrate/kernels/unions_fill.hpp>

#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/sort_keys.hpp>

#ifdef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/device/quad_map.hpp>
#else
#include <serrate/kernels/primitives/host/alone.hpp>
#endif

namespace serrate::detail::union_array {
namespace {

#ifdef SERRATE_FOR_DEVICE

/// Stores `base` plus the tags of `from`, or `base` alone if there are none. A sum that has wrapped
/// differs in sign from both its terms, and fails the call.
void fill_tags(DeviceEngine& engine, Window<ByteTag> slots, Window<const ByteTag> from,
               Index base) {
  constexpr Word low = 0x7f7f7f7f;
  const Word bases = static_cast<Byte>(base) * Word{0x01010101};
  const Window<const Byte> bytes = bytes_of(from.data(), from.size());
  const auto constant = SERRATE_LAMBDA(Index /*at*/, int /*count*/) {
    return Quad{{bases, bases, bases, bases}};
  };
  const DeviceEngine::Reporter report = engine.reporter();
  const auto shifted = SERRATE_LAMBDA(Index at, int /*count*/) {
    Quad quad = quad_at(bytes, at);
    Word wrapped = 0;
    for (Word& word : quad.words) {
      // No carry leaves a byte.
      const Word sums = ((word & low) + (bases & low)) ^ ((word ^ bases) & ~low);
      wrapped |= (sums ^ word) & (sums ^ bases);
      word = sums;
    }
    if ((wrapped & ~low) != 0) report(at, fail(Error::tag_overflow));
    return quad;
  };
  const Window<Byte> out(reinterpret_cast<Byte*>(slots.data()), slots.size());
  if (from.size() == 0) return tabulate_quads(engine, out, constant);
  tabulate_quads(engine, out, shifted);
}

#else

void fill_tags(HostEngine& engine, Window<ByteTag> slots, Window<const ByteTag> from, Index base) {
  const auto shift = static_cast<ByteTag>(base);
  if (from.size() > 0) {
    const auto add = [=](Index i) { return from[i] + shift; };
    const auto shifted = reading(engine, add, from);
    const HostEngine::Reporter report = engine.reporter();
    return write_tiles(engine, slots, [=](Index first, Index size, ByteTag* sums) {
      evaluate_tile(shifted, first, size, sums);
      std::uint8_t wrapped = 0;
      for (Index k = 0; k < size; ++k) wrapped |= (sums[k] ^ from[first + k]) & (sums[k] ^ shift);
      if (static_cast<ByteTag>(wrapped) < 0) report(first, fail(Error::tag_overflow));
    });
  }
  for_ranges(engine, "tags", slots.size(), 1, [=](Index begin, Index end) {
    std::memset(slots.data() + begin, shift, end - begin);
  });
}

#endif

struct Claims {
  Index slots;
  int overlaps;  ///< Whether a list starts before its predecessor ends.
  int padding;
};

/// Where lists overlap, a slot goes to the greatest running number, which takes three rounds.
enum class Round : std::uint8_t { clear, bid, award };

/// Returns how many slots it has numbered.
template <class Engine, class Tag, class Bits>
Index fill_nested(Engine& engine, Out<Tag> tags, Out<Bits> index, Out<Index> cursors, Tag tag,
                  In<Index> counts, Index lists) {
  lists = within(lists, cursors, counts);
  const Window<const Index> starts = In<Index>(cursors).subspan(0, lists);
  const Window<const Index> sizes = counts.subspan(0, lists);
  const Index room = lesser(tags.size(), index.size());
  const Window<Index> moving = cursors.subspan(0, lists);
#ifndef SERRATE_FOR_DEVICE
  if (engine.shares_for(lists + room) == 1) {
    return fill_nested_alone(engine, tags, index, moving, tag, sizes);
  }
#endif
  const Out<Index> offsets = engine.template scratch<Index>(lists + 1);
  const Out<Claims> total = engine.template scratch<Claims>(1);
  Claims* const shared = total.data();
  const auto clear = SERRATE_LAMBDA() { *shared = {}; };
  once(engine, clear);
  const auto claim = SERRATE_LAMBDA(Index i) {
    const Index previous = greater(i - 1, 0);
    const Index taken = wrapping_add(starts[previous], greater(sizes[previous], 0));
    const Index start = starts[i];
    const Index size = greater(sizes[i], 0);
    const bool has_room = size <= wrapping_subtract(room, start);
    const bool fits = (size == 0) | (is_below(start, room) & has_room);
    if (!fits) tags.fault().raise();
    if ((i > 0) & (start < taken)) Fault(&shared->overlaps).raise();
    return fits ? size : 0;
  };
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    offsets.store(i, before);
    if (i == lists) shared->slots = before;
  };
  scan(engine, lists, Add{}, claim, emit);
  const Claims claims = engine.read(total, 0);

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
  const auto advance = SERRATE_LAMBDA(Index i) { return wrapping_add(moving[i], sizes[i]); };
  tabulate(engine, cursors, lists, advance);
  return claims.slots;
}

}  // namespace

template <class Engine, OffsetType Offset>
void fillindex(Engine& engine, Out<Index> new_index, Index slot, In<Offset> index, Index length) {
  const Window<const Offset> from = index.subspan(0, length);
  if constexpr (is_host<Engine> && std::is_same_v<Offset, Index>) {
    // The C library's copy is the quickest for one thread, but would not stream a thread's share.
    if (from.size() > 0 && engine.shares_for(from.size()) == 1) {
      const Window<Index> to = new_index.subspan(slot, from.size());
      if (to.size() > 0) std::memmove(to.data(), from.data(), to.size() * sizeof(Index));
      return;
    }
  }
  const auto value = SERRATE_LAMBDA(Index i) { return from[i]; };
  tabulate(engine, new_index.from(slot), from.size(), reading(engine, value, from));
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
  if (!fits_in<ByteTag>(base)) return engine.fail(Error::tag_overflow);
  const Window<const ByteTag> from = tags.subspan(0, within(length, tags));
  const Window<ByteTag> slots = new_tags.subspan(slot, from.size());
  if (slots.size() == from.size()) return fill_tags(engine, slots, from, base);
  // The error of the contract wins over that of a short output.
  const auto check_fit = SERRATE_LAMBDA(Index i) {
    return fits_in<ByteTag>(from[i] + base) ? Check(pass) : fail(Error::tag_overflow);
  };
  checked_map(engine, from.size(), check_fit);
}
SERRATE_COMPILE(filltags, SERRATE_NO_TYPES)

template <class Engine>
void filltags_const(Engine& engine, Out<ByteTag> new_tags, Index slot, Index length, Index base) {
  if (!fits_in<ByteTag>(base)) return engine.fail(Error::tag_overflow);
  fill_tags(engine, new_tags.subspan(slot, length), {}, base);
}
SERRATE_COMPILE(filltags_const, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void fillna(Engine& engine, Out<Index> new_index, In<Offset> index, Index length) {
  const Window<const Offset> from = index.subspan(0, length);
  const auto value = SERRATE_LAMBDA(Index i) { return greater(Index{from[i]}, 0); };
  tabulate(engine, new_index, from.size(), reading(engine, value, from));
}
SERRATE_COMPILE(fillna, SERRATE_OFFSET_TYPES)

template <class Engine, class Tag, class Offset>
requires TagFor<Tag, Offset>
void nestedfill_tags_index(Engine& engine, Out<Tag> tags, Out<Offset> index, InOut<Index> cursors,
                           std::type_identity_t<Tag> tag, In<Index> counts, Index lists) {
  const Index slots =
      fill_nested(engine, tags, index.template as<BitsOf<Offset>>(), cursors, tag, counts, lists);
  if (slots - 1 > highest_offset<Offset>) engine.fail(Error::offset_overflow);
}
SERRATE_COMPILE(nestedfill_tags_index, SERRATE_TAG_AND_INDEX)

}  // namespace serrate::detail::union_array
