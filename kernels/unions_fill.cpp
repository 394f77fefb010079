#include <serrate/kernels/unions_fill.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::union_array {
namespace {

struct Claims {
  Index slots;
  int overlaps;  ///< Whether a list starts before its predecessor ends.
  int padding;
};

/// Where lists overlap, a slot goes to the greatest running number, which takes three rounds.
enum class Round : std::uint8_t { clear, bid, award };

/// Stores the running numbers of lists that start at `starts`, where each has slots below `room`.
/// Blocks.
template <class Engine>
Claims claim_slots(Engine& engine, Out<Index> numbers, Window<const Index> starts,
                   Window<const Index> counts, Index room) {
  const Out<Claims> found = engine.template scratch<Claims>(1);
  Claims* const claims = found.data();
  const auto clear = SERRATE_LAMBDA() { *claims = {}; };
  once(engine, clear);
  const auto claim = SERRATE_LAMBDA(Index i, Index start, Index count) {
    const Index previous = greater(i - 1, 0);
    const Index taken = wrapping_add(starts[previous], greater(counts[previous], 0));
    const bool fits =
        (count <= 0) | (is_below(start, room) & (count <= wrapping_subtract(room, start)));
    if (!fits) numbers.fault().raise();
    if ((i > 0) & (start < taken)) Fault(&claims->overlaps).raise();
    return fits ? greater(count, 0) : 0;
  };
  const auto number = SERRATE_LAMBDA(Index i, Index before) {
    if (i == starts.size()) claims->slots = before;
    return before;
  };
  scan(engine, over(starts, counts), claim, Add{}, number, numbers);
  return engine.read(found, 0);
}

/// Gives each slot of a list the tag and its running number.
template <class Tag, class Bits>
struct NumberSlots {
  Out<Tag> tags;
  Out<Bits> index;
  Window<const Index> starts;
  Tag tag;

  SERRATE_FUNCTION void operator()(Place item) const {
    index.store(starts[item.list] + item.rank, item.position);
    tags.store(starts[item.list] + item.rank, tag);
  }

  void visit_list(Index list, Range numbers, Range owned) const {
    const Index first = greater(numbers.begin, owned.begin);
    const Index slot = wrapping_add(starts[list], first - numbers.begin);
    const Window<Bits> own = index.subspan(slot, lesser(numbers.end, owned.end) - first);
    const Window<Tag> own_tags = tags.subspan(slot, own.size());
    for (Index k = 0; k < own_tags.size(); ++k) {
      own.store(k, static_cast<Bits>(first + k));
      own_tags.store(k, tag);
    }
  }
};

/// Returns how many slots it has numbered.
template <class Engine, class Tag, class Bits>
Index fill_nested(Engine& engine, Out<Tag> tags, Out<Bits> index, InOut<Index> cursors, Tag tag,
                  In<Index> counts, Index lists) {
  lists = within(lists, cursors, counts);
  const Window<const Index> starts = In<Index>(cursors).subspan(0, lists);
  const Out<Index> numbers = engine.template scratch<Index>(lists + 1);
  const Claims claims = claim_slots(engine, numbers, starts, counts.subspan(0, lists),
                                    lesser(tags.size(), index.size()));

  const NumberSlots<Tag, Bits> store{tags, index, starts, tag};
  if (claims.overlaps == 0) for_each_item(engine, items_of(numbers, lists, claims.slots), store);
  for (const Round round : {Round::clear, Round::bid, Round::award}) {
    const auto contest = SERRATE_LAMBDA(Place item) {
      const Index slot = starts[item.list] + item.rank;
      const auto number = static_cast<Bits>(item.position);
      if (round == Round::clear) atomic_store(index, slot, 0);
      if (round == Round::bid) atomic_max(index, slot, number);
      if (round == Round::award && index[slot] == number) tags.store(slot, tag);
    };
    if (claims.overlaps != 0) {
      for_each_item(engine, items_of(numbers, lists, claims.slots), contest);
    }
  }

  const auto advance = SERRATE_LAMBDA(Index /*i*/, Index cursor, Index count) {
    return wrapping_add(cursor, count);
  };
  map(engine, over(cursors.subspan(0, lists), counts), advance, cursors);
  return claims.slots;
}

}  // namespace

template <class Engine, OffsetType Offset>
void fillindex(Engine& engine, Out<Index> new_index, Index slot, In<Offset> index, Index length) {
  map(engine, over(index.subspan(0, length)), Itself{}, new_index.from(slot));
}
SERRATE_COMPILE(fillindex, SERRATE_OFFSET_TYPES)

template <class Engine>
void fillindex_count(Engine& engine, Out<Index> new_index, Index slot, Index length) {
  const auto number = SERRATE_LAMBDA(Index i) { return i; };
  map(engine, over(length), number, new_index.from(slot));
}
SERRATE_COMPILE(fillindex_count, SERRATE_NO_TYPES)

template <class Engine>
void filltags(Engine& engine, Out<ByteTag> new_tags, Index slot, In<ByteTag> tags, Index length,
              Index base) {
  if (!fits_in<ByteTag>(base)) return engine.fail(Error::tag_overflow);
  const auto shift = static_cast<ByteTag>(base);
  // A sum that has wrapped differs in sign from both its terms.
  const auto shifted = SERRATE_LAMBDA(Index /*i*/, ByteTag tag) {
    const auto sum = static_cast<ByteTag>(tag + shift);
    return checked(sum, static_cast<ByteTag>((sum ^ tag) & (sum ^ shift)) < 0
                            ? fail(Error::tag_overflow)
                            : pass);
  };
  map(engine, over(first_items(tags, length)), shifted, new_tags.from(slot));
}
SERRATE_COMPILE(filltags, SERRATE_NO_TYPES)

template <class Engine>
void filltags_const(Engine& engine, Out<ByteTag> new_tags, Index slot, Index length, Index base) {
  if (!fits_in<ByteTag>(base)) return engine.fail(Error::tag_overflow);
  map(engine, over(Copies<ByteTag>{static_cast<ByteTag>(base), length}), Itself{},
      new_tags.from(slot));
}
SERRATE_COMPILE(filltags_const, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void fillna(Engine& engine, Out<Index> new_index, In<Offset> index, Index length) {
  const auto filled = SERRATE_LAMBDA(Index /*i*/, Index item) { return greater(item, 0); };
  map(engine, over(index.subspan(0, length)), filled, new_index);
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
