#include <serrate/kernels/sorting.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::sorting {
namespace {

/// The positions below `length` that lie before all lists and, if `after`, those behind them.
class Margins {
 public:
  Margins(In<Index> offsets, Index offset_count, Index length, bool after)
      : offsets_(offsets.subspan(0, offset_count)), length_(length), after_(after) {}

  /// How many there are, which only the engine's space knows.
  SERRATE_FUNCTION Index operator()() const {
    return edge(0) + (after_ ? length_ - edge(offsets_.size() - 1) : 0);
  }

  SERRATE_FUNCTION Index operator[](Index k) const {
    return k < edge(0) ? k : k - edge(0) + edge(offsets_.size() - 1);
  }

  [[nodiscard]] Pieces<Margins> pieces() const { return {*this, length_, 1}; }

 private:
  [[nodiscard]] SERRATE_FUNCTION Index edge(Index k) const {
    return offsets_.size() == 0 ? 0 : clamp(offsets_[k], 0, length_);
  }

  Window<const Index> offsets_;
  Index length_;
  bool after_;
};

/// The first `length` items. Only if there are fewer does it matter where the lists end.
template <class T>
In<T> front_of(EngineBase& engine, In<T> items, Index length, In<Index> offsets,
               Index offset_count) {
  if (length > items.size() && offset_count > 0) {
    length = within(lesser(engine.read(offsets, offset_count - 1), length), items);
  }
  return {items.data(), clamp(length, 0, items.size()), items.fault()};
}

template <class Engine, class Bits>
void copy_margin(Engine& engine, Out<Bits> out, In<Bits> items, Margins margins) {
  const auto copy = SERRATE_LAMBDA(Range piece) {
    for (Index k = piece.begin; k < piece.end; ++k) out.store(margins[k], items[margins[k]]);
  };
  map(engine, margins.pieces(), copy);
}

template <class Engine>
void number_margins(Engine& engine, Out<Index> out, Margins margins) {
  const auto number = SERRATE_LAMBDA(Range piece) {
    for (Index k = piece.begin; k < piece.end; ++k) out.store(margins[k], margins[k]);
  };
  map(engine, margins.pieces(), number);
}

template <class Engine, class Offset>
In<Index> widen_capped(Engine& engine, In<Offset> offsets, Index count, Index length) {
  const Out<Index> wide = engine.template scratch<Index>(count);
  const auto cap = SERRATE_LAMBDA(Index /*i*/, Offset offset) { return capped(offset, length); };
  map(engine, over(count, offsets), cap, wide);
  return wide;
}

}  // namespace

template <class Engine, ItemType T>
void sort(Engine& engine, Out<T> sorted, In<T> items, Index length, In<Index> offsets,
          Index offset_count, bool ascending, bool /*stable*/) {
  offset_count = within(offset_count, offsets);
  items = front_of(engine, items, length, offsets, offset_count);
  copy_margin(engine, sorted.template as<BitsOf<T>>(), items.template as<BitsOf<T>>(),
              Margins(offsets, offset_count, items.size(), /*after=*/false));
  segmented_sort(engine, offsets, offset_count - 1, items, ascending, sorted);
}
SERRATE_COMPILE(sort, SERRATE_ITEM_TYPES)

template <class Engine, ItemType T, SortOffsetType Offset>
void argsort(Engine& engine, Out<Index> ranks, In<T> items, Index length, In<Offset> offsets,
             Index offset_count, bool ascending, bool stable) {
  length = within(length, ranks);
  offset_count = within(offset_count, offsets);
  if constexpr (std::is_same_v<Offset, Index>) {
    number_margins(engine, ranks, Margins(offsets, offset_count, length, /*after=*/true));
    items = front_of(engine, items, length, offsets, offset_count);
    segmented_argsort(engine, offsets, offset_count - 1, items, ascending, ranks);
  } else {
    argsort(engine, ranks, items, length, widen_capped(engine, offsets, offset_count, length),
            offset_count, ascending, stable);
  }
}
SERRATE_COMPILE(argsort, SERRATE_ARGSORT_TYPES)

}  // namespace serrate::detail::sorting
