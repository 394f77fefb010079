#include <serrate/arrays/launches/layouts.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::arrays::launches {
namespace {

constexpr Index view_words = 4;
constexpr Index most_inline_bytes = 12;

SERRATE_FUNCTION bool is_shown(const In<std::int8_t>& shown, Index i) {
  return shown.size() == 0 || shown[i] != 0;
}

SERRATE_FUNCTION bool lies_within(Index start, Index size, Index room) {
  return size == 0 || (size > 0 && start >= 0 && size <= room && start <= room - size);
}

/// The bytes of one string, as a run.
struct Text {
  const std::uint8_t* bytes;  ///< Null if the view is wrong.
  Index size;

  SERRATE_FUNCTION std::uint8_t operator()(Index rank) const {
    return rank < size ? bytes[rank] : 0;
  }
};

/// A view is its size, and then its text, or else four bytes of that, a buffer and a start.
SERRATE_FUNCTION Text text_of(const StringViews& views, Index i) {
  const std::int32_t* const view = views.words.data() + view_words * i;
  const Index size = view[0];
  if (is_below(size, most_inline_bytes + 1)) {
    return {reinterpret_cast<const std::uint8_t*>(view + 1), size};
  }
  const Extent buffer = views.buffers.has(view[2]) ? views.buffers[view[2]] : Extent{};
  if (!lies_within(view[3], size, buffer.size)) return {nullptr, 0};
  return {static_cast<const std::uint8_t*>(buffer.data) + view[3], size};
}

}  // namespace

template <class Engine>
void dictionary_picks(Engine& engine, Out<Index> picks, In<Index> indices, In<std::int8_t> shown,
                      Index size) {
  const auto pick = SERRATE_LAMBDA(Index i, Index index) {
    const bool counts = is_shown(shown, i);
    const bool is_wrong = counts && !is_below(index, size);
    return checked(counts ? index : -1, is_wrong ? fail(Error::index_out_of_range, none, i) : pass);
  };
  map(engine, over(indices), pick, picks);
}
SERRATE_INSTANTIATE(dictionary_picks)

template <class Engine>
void run_picks(Engine& engine, Out<Index> picks, In<Index> ends, Index first) {
  const auto pick = SERRATE_LAMBDA(Index i) {
    const Index run = first_where(ends.size(), [&](Index k) { return ends[k] > first + i; });
    return checked(run, ends.has(run) ? pass : fail(Error::index_out_of_range, none, i));
  };
  map(engine, over(picks.size()), pick, picks);
}
SERRATE_INSTANTIATE(run_picks)

template <class Engine>
void offsets_of_list_views(Engine& engine, Out<Index> offsets, In<Index> starts, In<Index> sizes,
                           In<std::int8_t> shown, Index content_size) {
  const auto size_of = SERRATE_LAMBDA(Index i, Index start, Index given) {
    const Index size = is_shown(shown, i) ? given : 0;
    const bool fits = lies_within(start, size, content_size);
    return checked(static_cast<std::uint64_t>(fits ? size : 0),
                   fits ? pass : fail(Error::offsets_beyond_content, i));
  };
  scan(engine, over(starts, sizes), size_of, AddCounts{}, offsets);
}
SERRATE_INSTANTIATE(offsets_of_list_views)

template <class Engine>
void items_of_list_views(Engine& engine, Out<Index> positions, In<Index> starts,
                         In<Index> offsets) {
  const auto run = SERRATE_LAMBDA(Index list) { return Progression{starts[list], 1}; };
  for_each_item(engine, items_of(offsets, starts.size()), run, positions);
}
SERRATE_INSTANTIATE(items_of_list_views)

template <class Engine>
void offsets_of_string_views(Engine& engine, Out<Index> offsets, const StringViews& views,
                             In<std::int8_t> shown) {
  const auto size_of = SERRATE_LAMBDA(Index i) {
    const bool counts = is_shown(shown, i);
    const Text text = counts ? text_of(views, i) : Text{nullptr, 0};
    const bool is_wrong = counts && text.bytes == nullptr;
    return checked(static_cast<std::uint64_t>(text.size),
                   is_wrong ? fail(Error::offsets_beyond_content, i) : pass);
  };
  scan(engine, over(views.words.size() / view_words), size_of, AddCounts{}, offsets);
}
SERRATE_INSTANTIATE(offsets_of_string_views)

template <class Engine>
void text_of_string_views(Engine& engine, Out<std::uint8_t> text, const StringViews& views,
                          In<Index> offsets) {
  const auto run = SERRATE_LAMBDA(Index i) { return text_of(views, i); };
  for_each_item(engine, items_of(offsets, offsets.size() - 1), run, text);
}
SERRATE_INSTANTIATE(text_of_string_views)

template <class Engine>
void member_positions(Engine& engine, Out<Index> positions, In<Index> offsets,
                      In<std::int8_t> shown, Index member, Index size) {
  const auto position = SERRATE_LAMBDA(Index i, ListBounds list) {
    const bool counts = is_shown(shown, i);
    return checked(counts ? list.start + member : -1,
                   counts && list.size != size ? fail(Error::not_regular, i) : pass);
  };
  map(engine, over(Lists(offsets, positions.size())), position, positions);
}
SERRATE_INSTANTIATE(member_positions)

template <class Engine>
void positions_by_rows(Engine& engine, Out<Index> positions, Index columns) {
  const Index rows = positions.size() / columns;
  const auto position = SERRATE_LAMBDA(Index row, Index column) { return column * rows + row; };
  map(engine, Grid(over(rows), columns), position, positions);
}
SERRATE_INSTANTIATE(positions_by_rows)

}  // namespace serrate::detail::arrays::launches
