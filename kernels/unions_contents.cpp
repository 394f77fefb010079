#include <serrate/kernels/unions_contents.hpp>

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::union_array {
namespace {

/// The elements of a union of lists.
template <class Offset>
class ListElements {
 public:
  ListElements(In<ByteTag> tags, In<Offset> index, Index length, Table<In<Index>> content_offsets)
      : count_(within(length, tags, index)),
        tags_(tags.subspan(0, count_)),
        index_(index.subspan(0, count_)),
        content_offsets_(content_offsets) {}

  [[nodiscard]] SERRATE_FUNCTION Index count() const { return count_; }

  SERRATE_FUNCTION Range operator[](Index i) const {
    const In<Index> offsets = content_offsets_[tags_[i]];
    const Index list = index_[i];
    return {offsets[list], offsets[wrapping_add(list, 1)]};
  }

  [[gnu::always_inline]] void prepare(Index first, Index size) const {
    prepare_tile(index_, first, size);
  }

 private:
  Index count_;
  Window<const ByteTag> tags_;
  Window<const Offset> index_;
  Table<In<Index>> content_offsets_;
};

// visit_chosen(engine, tags, index, wanted, test(item, is_tagged), visit(i, item, is_chosen))
//     An element is chosen if it has the wanted tag and its item of `index` passes the test. A
//     device calls both functors for all, and they predicate their accesses. The host lists the
//     elements first, and calls the functors only with true.

struct Always {
  SERRATE_FUNCTION bool operator()(Index /*item*/, bool /*is_tagged*/) const { return true; }
};

#ifdef SERRATE_FOR_DEVICE

/// `in[i]` if `wanted`, and otherwise 0, in a form that a GPU predicates.
template <class T>
SERRATE_FUNCTION T load_when(bool wanted, const In<T>& in, Index i) {
  const int missing = int{wanted} & int{!in.has(i)};
  if (missing != 0) in.fault().raise();
  return (int{wanted} ^ missing) != 0 ? load(in.data() + i) : T{};
}

template <class Tag, class Offset, class Test, class Visit>
struct Choosing {
  Window<const Tag> tags;
  Window<const Offset> index;
  Index wanted;
  Test test;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index i) const {
    const bool is_tagged = tags[i] == wanted;
    const Index item = index[i];
    visit(i, item, (int{is_tagged} & int{test(item, is_tagged)}) != 0);
  }
};

template <class Tag, class Offset, class Test, class Visit>
void visit_chosen(DeviceEngine& engine, Window<const Tag> tags, Window<const Offset> index,
                  Index wanted, Test test, Visit visit) {
  map(engine, tags.size(), Choosing<Tag, Offset, Test, Visit>{tags, index, wanted, test, visit},
      wide_thread_items);
}

#else

template <class T>
T load_when(bool wanted, const In<T>& in, Index i) {
  return wanted ? in[i] : T{};
}

template <class Tag, class Offset, class Test, class Visit>
void visit_chosen(HostEngine& engine, Window<const Tag> tags, Window<const Offset> index,
                  Index wanted, Test test, Visit visit) {
  for_ranges(engine, "chosen", tags.size(), 1, [=](Index begin, Index end) {
    std::array<Index, host_chunk_lists> listed;
    for (Index first = begin; first < end; first += host_chunk_lists) {
      prepare_tile(index, first, host_chunk_lists);
      Index tagged = 0;
      for (Index i = first; i < lesser(first + host_chunk_lists, end); ++i) {
        listed[tagged] = i;
        tagged += Index{tags[i] == wanted};
      }
      Index chosen = 0;
      for (Index k = 0; k < tagged; ++k) {
        const Index i = listed[k];
        listed[chosen] = i;
        chosen += Index{test(index[i], true)};
      }
      for (Index k = 0; k < chosen; ++k) visit(listed[k], index[listed[k]], true);
    }
  });
}

/// One comparison for each element, with a size for every byte that a tag can be.
template <class Offset>
bool are_valid(HostEngine& engine, Window<const ByteTag> tags, Window<const Offset> index,
               Window<const Index> sizes) {
  std::array<Index, 256> limits{};
  for (Index tag = 0; tag < lesser(sizes.size(), 128); ++tag) limits[tag] = greater(sizes[tag], 0);
  const auto is_invalid = [=, limit = limits.data()](Index i) {
    return Index{!is_below(index[i], limit[static_cast<std::uint8_t>(tags[i])])};
  };
  Index invalid = 0;
  reduce(engine, tags.size(), Add{}, reading(engine, is_invalid, index),
         [&](Index total) { invalid = total; });
  return invalid == 0;
}

#endif

/// Compiled once, whatever the type of the index.
template <class Engine>
void expand_elements(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Index> offsets,
                     Window<const ByteTag> tags, In<Index> starts) {
  const Window<const Index> start_of = starts.subspan(0, tags.size());
#ifdef SERRATE_FOR_DEVICE
  const auto visit = SERRATE_LAMBDA(Place item) {
    const ByteTag tag = tags[item.list];
    new_index.store(item.slot, wrapping_add(start_of[item.list], item.rank));
    new_tags.store(item.slot, tag);
  };
  expand(engine, offsets, tags.size(), lesser(new_tags.size(), new_index.size()), visit);
#else
  const auto positions = [=](Index i) { return Progression{start_of[i], 1}; };
  const auto tag = [=](Index i) { return [own = tags[i]](Index /*rank*/) { return own; }; };
  fill_lists(engine, new_index, offsets, tags.size(), positions);
  fill_lists(engine, new_tags, offsets, tags.size(), tag);
#endif
}

}  // namespace

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<ByteTag> tags, In<Offset> index, Index length, Index contents,
              In<Index> content_sizes) {
  length = within(length, tags, index);
  const Window<const ByteTag> tag_of = tags.subspan(0, length);
  const Window<const Offset> index_of = index.subspan(0, length);
  const Window<const Index> sizes =
      content_sizes.subspan(0, lesser(contents, content_sizes.size()));
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    const Index tag = tag_of[i];
    const Index item = index_of[i];
    const Index size = is_below(tag, sizes.size()) ? sizes[tag] : 0;
    if (item >= 0 && item < size) return pass;
    if (tag < 0) return fail(Error::tag_negative, i);
    if (item < 0) return fail(Error::index_negative, i);
    if (tag >= contents) return fail(Error::tag_beyond_contents, i);
    return fail(Error::index_beyond_tagged_content, i);
  };
#ifndef SERRATE_FOR_DEVICE
  if (length > host_chunk_lists && are_valid(engine, tag_of, index_of, sizes)) return;
#endif
  checked_map(engine, length, check);
}
SERRATE_COMPILE(validity, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void project(Engine& engine, Out<Index> count, Out<Index> carry, In<ByteTag> tags, In<Offset> index,
             Index length, Index wanted) {
  // Compared as bytes, tags fill vector registers.
  const auto wanted_tag = static_cast<ByteTag>(wanted);
  const Window<const ByteTag> tag_of = tags.subspan(0, length);
  const auto keep = SERRATE_LAMBDA(Index i) { return tag_of[i] == wanted_tag; };
  const auto emit = SERRATE_LAMBDA(Index i, Index rank) { carry.store(rank, index[i]); };
  const Ranks ranks = compact(engine, wanted_tag == wanted ? tag_of.size() : 0, keep, emit);
  once(
      engine, SERRATE_LAMBDA() { count.store(0, ranks.total()); });
}
SERRATE_COMPILE(project, SERRATE_OFFSET_TYPES)

template <class Engine, class Tag, class Offset>
requires TagFor<Tag, Offset>
void simplify_one(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Tag> tags,
                  In<Offset> index, Index new_tag, Index wanted, Index length, Index base) {
  if (!fits_in<ByteTag>(new_tag)) return engine.fail(Error::tag_overflow);
  length = within(length, tags, index);
  const Window<const Tag> tag_of = tags.subspan(0, length);
  const Window<const Offset> index_of = index.subspan(0, length);
  const auto visit = SERRATE_LAMBDA(Index i, Index item, bool chosen) {
    new_index.store_when(chosen, i, wrapping_add(item, base));
    new_tags.store_when(chosen, i, new_tag);
  };
  visit_chosen(engine, tag_of, index_of, wanted, Always{}, visit);
}
SERRATE_COMPILE(simplify_one, SERRATE_TAG_AND_INDEX)

template <class Engine, class Tag, class Outer, class Inner>
requires TagFor<Tag, Outer, Inner>
void simplify(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Tag> outer_tags,
              In<Outer> outer_index, In<ByteTag> inner_tags, In<Inner> inner_index, Index new_tag,
              Index inner_wanted, Index outer_wanted, Index length, Index base) {
  if (!fits_in<ByteTag>(new_tag)) return engine.fail(Error::tag_overflow);
  length = within(length, outer_tags, outer_index);
  const Window<const Tag> tag_of = outer_tags.subspan(0, length);
  const Window<const Outer> index_of = outer_index.subspan(0, length);
  const auto is_wanted = SERRATE_LAMBDA(Index item, bool nested) {
    return load_when(nested, inner_tags, item) == inner_wanted;
  };
  const auto visit = SERRATE_LAMBDA(Index i, Index item, bool chosen) {
    new_index.store_when(chosen, i, wrapping_add(load_when(chosen, inner_index, item), base));
    new_tags.store_when(chosen, i, new_tag);
  };
  visit_chosen(engine, tag_of, index_of, outer_wanted, is_wanted, visit);
}
SERRATE_COMPILE(simplify, SERRATE_TAG_AND_TWO_INDICES)

template <class Engine, OffsetType Offset>
void flatten_length(Engine& engine, Out<Index> total, In<ByteTag> tags, In<Offset> index,
                    Index length, Table<In<Index>> content_offsets) {
  const ListElements<Offset> elements(tags, index, length, content_offsets);
  const auto size = SERRATE_LAMBDA(Index i) {
    const Range list = elements[i];
    return wrapping_subtract(list.end, list.begin);
  };
  reduce(engine, elements.count(), Add{}, reading(engine, size, elements), StoreTo(total));
}
SERRATE_COMPILE(flatten_length, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void flatten_combine(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index,
                     Out<Index> offsets, In<ByteTag> tags, In<Offset> index, Index length,
                     Table<In<Index>> content_offsets) {
  const ListElements<Offset> elements(tags, index, length, content_offsets);

  // The starts are kept, so that an item need not follow its element through the table again.
  const Out<Index> starts = engine.template scratch<Index>(elements.count());
  const auto size = SERRATE_LAMBDA(Index i) {
    const Range list = elements[i];
    starts.store(i, list.begin);
    return wrapping_subtract(list.end, list.begin);
  };
  scan(engine, elements.count(), Add{}, reading(engine, size, elements, starts), StoreTo(offsets));
  expand_elements(engine, new_tags, new_index, offsets, tags.subspan(0, elements.count()), starts);
}
SERRATE_COMPILE(flatten_combine, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::union_array
