// The steps of a fused loop. A source has a `shape`, and calls `sink(places, members...)` in order:
//
//   bool visit_short(list, sink)               for all steps, if the list is short
//   void visit_part(list, begin, end, sink)    for some steps of a long list
//   void visit_at(list, places, sink)          for one step
#pragma once

#include <serrate/arrays/detail/access.hpp>
#include <serrate/arrays/detail/shape.hpp>
#include <serrate/arrays/detail/stages.hpp>

namespace serrate::detail::arrays {

/// The local index of each member of a step.
template <int width>
struct Places {
  Index of[width];
};

/// Items, and where each list starts among them.
template <class T>
struct Stored {
  Offsets starts;
  Reader<T> items;
};

/// `visit_short` for a source with one step for each item of a list.
template <class Source, class Sink>
SERRATE_FUNCTION bool visit_short_items(const Source& source, Index list, const Sink& sink) {
  const Index size = source.shape.first.size_of(list);
  if (size <= short_virtual_list) source.visit_part(list, 0, size, sink);
  return size <= short_virtual_list;
}

/// The lists adjoin unless they are picked.
template <class T, bool adjoin = true>
struct ItemSource {
  static constexpr int width = 1;
  using Member = T;

  Shape shape;
  Offsets starts;
  Reader<T> items;

  template <class Sink>
  [[nodiscard]] SERRATE_FUNCTION bool visit_short(Index list, const Sink& sink) const {
    return visit_short_items(*this, list, sink);
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_part(Index list, Index begin, Index end, const Sink& sink) const {
    const Index start = starts[list];
    SERRATE_NO_UNROLL
    for (Index k = begin; k < end; ++k) sink(Places<1>{{k}}, items[start + k]);
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_at(Index list, const Places<1>& places, const Sink& sink) const {
    sink(places, items[starts[list] + places.of[0]]);
  }
};

template <class Source>
inline constexpr bool has_adjoining_items = false;

template <class T>
inline constexpr bool has_adjoining_items<ItemSource<T>> = true;

/// The items of several picked lists, one after another.
template <class T>
struct JoinedSource {
  static constexpr int width = 1;

  Shape shape;
  Offsets picks;   ///< The first pick of each list.
  Offsets before;  ///< The steps of all earlier picks.
  Stored<T> picked;

  template <class Sink>
  [[nodiscard]] SERRATE_FUNCTION bool visit_short(Index list, const Sink& sink) const {
    return visit_short_items(*this, list, sink);
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_part(Index list, Index begin, Index end, const Sink& sink) const {
    const Index origin = shape.first[list];
    const Index first = picks[list];
    const auto reaches = [&](Index k) { return before[first + k + 1] > origin + begin; };
    Index pick = first + (begin == 0 ? 0 : first_where(picks.size_of(list), reaches));
    for (Index k = begin; k < end; ++pick) {
      const Index stop = lesser(before[pick + 1] - origin, end);
      const Index shift = picked.starts[pick] - (before[pick] - origin);
      SERRATE_NO_UNROLL
      for (; k < stop; ++k) sink(Places<1>{{k}}, picked.items[shift + k]);
    }
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_at(Index list, const Places<1>& places, const Sink& sink) const {
    visit_part(list, places.of[0], places.of[0] + 1, sink);
  }
};

template <class A, class B>
struct NestedSource;

template <class A, class B>
struct CrossSource {
  static constexpr int width = 2;
  using Nested = NestedSource<A, B>;

  Shape shape;
  Stored<A> first;
  Stored<B> second;

  template <class Sink>
  [[nodiscard]] SERRATE_FUNCTION bool visit_short(Index list, const Sink& sink) const {
    const TupleCount steps = count_cross(shape.first.size_of(list), shape.second.size_of(list));
    if (steps <= short_virtual_list) visit_from(list, 0, 0, static_cast<Index>(steps), sink);
    return steps <= short_virtual_list;
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_part(Index list, Index begin, Index end, const Sink& sink) const {
    const Index columns = shape.second.size_of(list);
    visit_from(list, begin / columns, begin % columns, end - begin, sink);
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_at(Index list, const Places<2>& places, const Sink& sink) const {
    visit_from(list, places.of[0], places.of[1], 1, sink);
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_from(Index list, Index row, Index column, Index left,
                                   const Sink& sink) const {
    const Index top = first.starts[list];
    const Index start = second.starts[list];
    const Index columns = shape.second.size_of(list);
    for (; left > 0; ++row, column = 0) {
      const A a = first.items[top + row];
      const Index end = lesser(columns, column + left);
      left -= end - column;
      SERRATE_NO_UNROLL
      for (; column < end; ++column)
        sink(Places<2>{{row, column}}, a, second.items[start + column]);
    }
  }
};

/// The size of the longest list whose tuples are those of a short list.
constexpr int longest_short_list(int width) {
  int size = width;
  for (Index steps = 1; steps * (size + 1) / (size + 1 - width) <= short_virtual_list; ++size) {
    steps = steps * (size + 1) / (size + 1 - width);
  }
  return size;
}

/// Room for a value, which costs nothing until it is filled.
template <class T>
union Uninitialised {
  SERRATE_FUNCTION Uninitialised() {}  // NOLINT(modernize-use-equals-default)
  T value;
};

struct Unprepared {
  template <class T>
  SERRATE_FUNCTION T operator()(const T& item) const {
    return item;
  }
};

template <int tuple_width, class T, class Prepare>
struct TupleSource {
  static constexpr int width = tuple_width;
  static constexpr int longest = longest_short_list(width);
  using Member = ResultOf<Prepare, T>;
  using Slot = Uninitialised<Member>;

  Shape shape;
  Offsets starts;
  Reader<T> items;
  Prepare prepare;

  template <class Sink>
  [[nodiscard]] SERRATE_FUNCTION bool visit_short(Index list, const Sink& sink) const {
    const Index start = starts[list];
    const Index wide_size = shape.first.size_of(list);
    if (wide_size < width || wide_size > longest) return wide_size < width;
    const auto size = static_cast<int>(wide_size);
    Places<width> places{};
    if constexpr (std::is_same_v<Prepare, Unprepared>) {
      nest(
          places, 0, size, [&](int k) { return items[start + k]; }, sink);
    } else {
      Slot slots[longest];
      SERRATE_NO_UNROLL
      for (int k = 0; k < size; ++k) slots[k].value = prepare(items[start + k]);
      nest(
          places, 0, size, [&](int k) { return slots[k].value; }, sink);
    }
    return true;
  }

  /// One loop for each member that is not chosen yet.
  template <class Get, class Sink, class... Chosen>
  SERRATE_FUNCTION static void nest(Places<width>& places, int from, int size, const Get& get,
                                    const Sink& sink, const Chosen&... chosen) {
    constexpr int level = sizeof...(Chosen);
    if constexpr (level == width) {
      sink(places, chosen...);
    } else {
      SERRATE_NO_UNROLL
      for (int k = from; k <= size - width + level; ++k) {
        places.of[level] = k;
        nest(places, k + 1, size, get, sink, chosen..., get(k));
      }
    }
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_at(Index list, const Places<width>& places, const Sink& sink) const {
    const Index start = starts[list];
    pick(
        places, [&](Index k) { return prepare(items[start + k]); }, sink);
  }

  template <class Get, class Sink, class... Chosen>
  SERRATE_FUNCTION static void pick(const Places<width>& places, const Get& get, const Sink& sink,
                                    const Chosen&... chosen) {
    if constexpr (sizeof...(Chosen) == width) {
      sink(places, chosen...);
    } else {
      pick(places, get, sink, chosen..., get(places.of[sizeof...(Chosen)]));
    }
  }

  /// Finds step `begin` as kernels/tuples/counting.hpp explains.
  template <class Sink>
  SERRATE_FUNCTION void visit_part(Index list, Index begin, Index end, const Sink& sink) const {
    const Index size = shape.first.size_of(list);
    TupleCount later = TupleKind{width, 1}.count(size) - 1 - begin;
    Places<width> places{};
    SERRATE_UNROLL
    for (int level = 0; level + 1 < width; ++level) {
      const int members = width - level;
      const Index depth =
          first_where(size, [&](Index x) { return count_tuples(x + 1, members) > later; });
      later -= count_tuples(depth, members);
      places.of[level] = size - members - depth;
    }
    places.of[width - 1] = size - 1 - static_cast<Index>(later);
    Index left = end - begin;
    resume(places, left, starts[list], size, sink);
  }

  /// As `nest`, from `places` on and for `left` steps.
  template <class Sink, class... Chosen>
  SERRATE_FUNCTION void resume(Places<width>& places, Index& left, Index start, Index size,
                               const Sink& sink, const Chosen&... chosen) const {
    constexpr int level = sizeof...(Chosen);
    if constexpr (level == width) {
      sink(places, chosen...);
      --left;
    } else {
      SERRATE_NO_UNROLL
      while (left > 0 && places.of[level] <= size - width + level) {
        resume(places, left, start, size, sink, chosen...,
               prepare(items[start + places.of[level]]));
        ++places.of[level];
        for (int k = level + 1; k < width; ++k) places.of[k] = places.of[k - 1] + 1;
      }
    }
  }
};

}  // namespace serrate::detail::arrays
