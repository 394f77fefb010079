#include <serrate/kernels/unions_contents.hpp>

#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail::union_array {
namespace {

/// The list that an element of a union of lists stands for.
SERRATE_FUNCTION Range list_of(const Table<In<Index>>& content_offsets, Index tag, Index item) {
  const In<Index> offsets = content_offsets[tag];
  return {offsets[item], offsets[wrapping_add(item, 1)]};
}

template <class Tag>
struct HasTag {
  Tag wanted;

  SERRATE_FUNCTION bool operator()(Index /*i*/, Tag tag) const { return tag == wanted; }
};

/// Selects the elements that have a tag, compared in their own width so that they fill vectors.
template <class Engine, class Tag, class Emit, class... Spans>
Selection select_tag(Engine& engine, Window<const Tag> tags, Index wanted, const Emit& emit,
                     const Spans&... spans) {
  const HasTag<Tag> has_tag{static_cast<Tag>(wanted)};
  return select(engine, over(has_tag.wanted == wanted ? none : 0, tags), has_tag, emit, spans...);
}

/// Gives an element another tag, and an index from another base.
template <class Offset>
struct MoveElement {
  Out<ByteTag> new_tags;
  Out<Index> new_index;
  Window<const Offset> index;
  Index new_tag;
  Index base;

  [[nodiscard]] const Offset* items_read() const { return index.data(); }

  SERRATE_FUNCTION void operator()(Index i, Index /*slot*/) const {
    new_index.store(i, wrapping_add(index[i], base));
    new_tags.store(i, new_tag);
  }
};

/// The run of a list's positions, each with the tag of the list.
struct TaggedPositions {
  Index start;
  Index tag;

  SERRATE_FUNCTION Together<Index, Index> operator()(Index rank) const {
    return together(tag, wrapping_add(start, rank));
  }
};

/// Compiled once, whatever the type of the index.
template <class Engine>
void store_items(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Index> offsets,
                 Window<const ByteTag> tags, Window<const Index> starts) {
  const auto items = SERRATE_LAMBDA(Index i) { return TaggedPositions{starts[i], tags[i]}; };
  for_each_item(engine, items_of(offsets, tags.size()), items, new_tags, new_index);
}

}  // namespace

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<ByteTag> tags, In<Offset> index, Index length, Index contents,
              In<Index> content_sizes) {
  const Window<const Index> sizes =
      content_sizes.subspan(0, lesser(contents, content_sizes.size()));
  const auto check = SERRATE_LAMBDA(Index i, Index tag, Index item)->Check {
    const Index size = is_below(tag, sizes.size()) ? sizes[tag] : 0;
    if (item >= 0 && item < size) return pass;
    if (tag < 0) return fail(Error::tag_negative, i);
    if (item < 0) return fail(Error::index_negative, i);
    if (tag >= contents) return fail(Error::tag_beyond_contents, i);
    return fail(Error::index_beyond_tagged_content, i);
  };
  map(engine, over(within(length, tags, index), tags, index), check);
}
SERRATE_COMPILE(validity, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void project(Engine& engine, Out<Index> count, Out<Index> carry, In<ByteTag> tags, In<Offset> index,
             Index length, Index wanted) {
  const auto item = SERRATE_LAMBDA(Index i, Index /*slot*/) { return index[i]; };
  const Selection chosen = select_tag(engine, tags.subspan(0, length), wanted, item, carry);
  map(engine, over(1), TotalKept{chosen}, count);
}
SERRATE_COMPILE(project, SERRATE_OFFSET_TYPES)

template <class Engine, class Tag, class Offset>
requires TagFor<Tag, Offset>
void simplify_one(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Tag> tags,
                  In<Offset> index, Index new_tag, Index wanted, Index length, Index base) {
  if (!fits_in<ByteTag>(new_tag)) return engine.fail(Error::tag_overflow);
  length = within(length, tags, index);
  const MoveElement<Offset> move{new_tags, new_index, index.subspan(0, length), new_tag, base};
  select_tag(engine, tags.subspan(0, length), wanted, move);
}
SERRATE_COMPILE(simplify_one, SERRATE_TAG_AND_INDEX)

template <class Engine, class Tag, class Outer, class Inner>
requires TagFor<Tag, Outer, Inner>
void simplify(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Tag> outer_tags,
              In<Outer> outer_index, In<ByteTag> inner_tags, In<Inner> inner_index, Index new_tag,
              Index inner_wanted, Index outer_wanted, Index length, Index base) {
  if (!fits_in<ByteTag>(new_tag)) return engine.fail(Error::tag_overflow);
  length = within(length, outer_tags, outer_index);
  const Window<const Outer> items = outer_index.subspan(0, length);
  const auto move = SERRATE_LAMBDA(Index i, Index /*slot*/) {
    if (inner_tags[items[i]] != inner_wanted) return;
    new_index.store(i, wrapping_add(inner_index[items[i]], base));
    new_tags.store(i, new_tag);
  };
  select_tag(engine, outer_tags.subspan(0, length), outer_wanted, move);
}
SERRATE_COMPILE(simplify, SERRATE_TAG_AND_TWO_INDICES)

template <class Engine, OffsetType Offset>
void flatten_length(Engine& engine, Out<Index> total, In<ByteTag> tags, In<Offset> index,
                    Index length, Table<In<Index>> content_offsets) {
  const auto size = SERRATE_LAMBDA(Index /*i*/, Index tag, Index item) {
    const Range list = list_of(content_offsets, tag, item);
    return wrapping_subtract(list.end, list.begin);
  };
  reduce(engine, over(within(length, tags, index), tags, index), size, Add{}, total);
}
SERRATE_COMPILE(flatten_length, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void flatten_combine(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index,
                     Out<Index> offsets, In<ByteTag> tags, In<Offset> index, Index length,
                     Table<In<Index>> content_offsets) {
  length = within(length, tags, index);
  // The starts are kept, so that an item need not follow its element through the table again.
  const Out<Index> starts = engine.template scratch<Index>(length);
  const auto size = SERRATE_LAMBDA(Index i, Index tag, Index item) {
    const Range list = list_of(content_offsets, tag, item);
    starts.store(i, list.begin);
    return wrapping_subtract(list.end, list.begin);
  };
  scan(engine, over(length, tags, index), size, Add{}, offsets);
  store_items(engine, new_tags, new_index, offsets, tags.subspan(0, length), as_source(starts));
}
SERRATE_COMPILE(flatten_combine, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::union_array
