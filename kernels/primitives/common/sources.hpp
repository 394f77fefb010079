// What the primitives run over. A source has `size()` and `operator[](i)`: a `Window`, `Lists`, a
// `Selection`, or one of those below. A span stands for the window of all its items.
#pragma once

#include <bit>
#include <cstdint>

#include <serrate/kernels/engine/engine.hpp>
#include <serrate/kernels/primitives/common/bytes.hpp>
#include <serrate/kernels/primitives/common/lists.hpp>
#include <serrate/kernels/primitives/common/outputs.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#include <sycl/sycl.hpp>
#endif

namespace serrate::detail {

/// The first `count` items of a span, or all of them and a fault if there are fewer.
template <class Span>
auto first_items(const Span& span, Index count) {
  return span.subspan(0, within(count, span));
}

/// `count` times the same value.
template <class T>
struct Copies {
  T value;
  Index count;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return count; }
  SERRATE_FUNCTION T operator[](Index /*i*/) const { return value; }
};

/// A window of positions in another buffer, which the functor goes on to read there.
template <class T, class Position>
struct PositionsIn {
  In<T> target;
  Window<const Position> positions;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return positions.size(); }
  SERRATE_FUNCTION Position operator[](Index i) const { return positions[i]; }
};

template <class T, class Position>
PositionsIn<T, Position> positions_in(const In<T>& target, Window<const Position> positions) {
  return {target, positions};
}

/// A functor that, for a position inside the target, gives just the item there.
template <class Function>
concept GivesTargetItem = Function::gives_target_item;

/// Whether a source has items of one byte, which are worth taking a `Vector` at a time.
template <class Source>
inline constexpr bool has_bytes = false;
template <class T>
inline constexpr bool has_bytes<Window<const T>> = sizeof(T) == 1;
template <class T>
inline constexpr bool has_bytes<Copies<T>> = sizeof(T) == 1;

/// The items of a window of bytes from `first` on, in registers.
template <class T>
struct LoadedBytes {
  Vector vector;
  Index first;

  SERRATE_FUNCTION T operator[](Index i) const {
    return item_of<T>(vector, static_cast<int>(i - first));
  }
};

template <class T>
SERRATE_FUNCTION LoadedBytes<T> load_bytes(const Window<const T>& items, Index first) {
  return {vector_at(bytes_of(items.data(), items.size()), first), first};
}

template <class T>
SERRATE_FUNCTION Copies<T> load_bytes(const Copies<T>& copies, Index /*first*/) {
  return copies;
}

/// Sources side by side, as far as all of them reach.
template <class... Sources>
struct Over {
  static constexpr bool all_bytes = false;

  Index count;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return count; }
  [[nodiscard]] SERRATE_FUNCTION Over with_bytes_at(Index /*first*/) const { return *this; }

  /// Calls `function(arguments..., items at i...)`.
  template <class Function, class... Arguments>
  SERRATE_FUNCTION auto call(const Function& function, Index /*i*/,
                             const Arguments&... arguments) const {
    return result_of(function, arguments...);
  }

  template <class Function>
  SERRATE_FUNCTION auto apply(const Function& function, Index i) const {
    return call(function, i, i);
  }
};

template <class Source, class... Others>
struct Over<Source, Others...> {
  static constexpr bool all_bytes = (has_bytes<Source> && ... && has_bytes<Others>);

  Source first;
  Over<Others...> others;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return others.size(); }

  /// If `all_bytes`: the same, for the `vector_bytes` positions from `position` on alone.
  [[nodiscard]] SERRATE_FUNCTION auto with_bytes_at(Index position) const {
    return Over<decltype(load_bytes(first, 0)), decltype(load_bytes(std::declval<Others>(), 0))...>{
        load_bytes(first, position), others.with_bytes_at(position)};
  }

  template <class Function, class... Arguments>
  SERRATE_FUNCTION auto call(const Function& function, Index i,
                             const Arguments&... arguments) const {
    return others.call(function, i, arguments..., first[i]);
  }

  template <class Function>
  SERRATE_FUNCTION auto apply(const Function& function, Index i) const {
    return call(function, i, i);
  }
};

template <class Source>
auto as_source(const Source& source) {
  if constexpr (requires { source.subspan(0, 0); }) {
    return Window<const typename Source::Item>(source.data(), source.size());
  } else {
    return source;
  }
}

inline Over<> over(Index count) { return {greater(count, 0)}; }

/// The first `count` positions of the sources, or as many as all of them have.
template <class Source, class... Others>
auto over(Index count, const Source& source, const Others&... others) {
  return Over<decltype(as_source(source)), decltype(as_source(others))...>{
      as_source(source), over(lesser(count, source.size()), others...)};
}

template <class Source, class... Others>
requires std::is_class_v<Source>
auto over(const Source& source, const Others&... others) { return over(none, source, others...); }

/// The upper half of the whole product.
SERRATE_FUNCTION std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
#ifdef __SYCL_DEVICE_ONLY__
  return sycl::mul_hi(a, b);
#else
  return static_cast<std::uint64_t>(__uint128_t{a} * b >> 64U);
#endif
}

/// The cells of a row-major table, with an element of `Rows` for each row.
template <class Rows>
class Grid {
  using Wide = __uint128_t;

 public:
  static constexpr bool all_bytes = false;

  Grid(const Rows& rows, Index columns)
      : rows_(rows),
        columns_(greater(columns, 1)),
        cells_(cells_within(rows.size(), columns)),
        shift_(std::bit_width(static_cast<std::uint64_t>(columns_ - 1))),
        factor_(static_cast<std::uint64_t>(((Wide{1} << (63 + shift_)) - 1) / columns_ + 1)) {}

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return cells_; }
  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }

  /// Divides by Granlund and Montgomery's multiplication, which is exact below 2^63.
  [[nodiscard]] SERRATE_FUNCTION Index row_of(Index cell) const {
    const std::uint64_t high = high_product(2 * static_cast<std::uint64_t>(cell), factor_);
    return static_cast<Index>(high >> shift_);
  }

  template <class Function>
  SERRATE_FUNCTION auto apply(const Function& function, Index cell) const {
    const Index row = row_of(cell);
    return rows_.call(function, row, row, cell - row * columns_);
  }

 private:
  Rows rows_;
  Index columns_;
  Index cells_;
  std::uint64_t shift_;
  std::uint64_t factor_;
};

struct KnownCount {
  Index count;

  SERRATE_FUNCTION Index operator()() const { return count; }
};

/// For a functor that is quicker on many neighbours at once. The host gives it long pieces, and a
/// GPU pieces of `grain`, which begin at multiples of that.
template <class Count = KnownCount>
struct Pieces {
  Count count;
  Index most;
  Index grain;

  Pieces(Index known, Index grain) : count{known}, most(known), grain(grain) {}
  /// For a count of at most `most` that is in the engine's memory, where `late()` reads it.
  Pieces(const Count& late, Index most, Index grain) : count(late), most(most), grain(grain) {}
};

/// A functor with its domain: a sequence of values.
template <class Domain, class Function>
struct Applied {
  static constexpr bool all_bytes = Domain::all_bytes;

  Domain domain;
  Function function;

  SERRATE_FUNCTION auto operator()(Index i) const { return domain.apply(function, i); }

  /// It refers to the function: on a host, a copy of one of nvcc's lambdas would allocate.
  [[nodiscard]] SERRATE_FUNCTION auto with_bytes_at(Index first) const {
    return Applied<decltype(domain.with_bytes_at(0)), const Function&>{domain.with_bytes_at(first),
                                                                       function};
  }
};

template <class Values>
using ValueOf = decltype(std::declval<const Values&>()(Index{}));

/// Checked values without their checks, which go to an engine's watch.
template <class Watch, class Values>
struct Watched {
  static constexpr bool all_bytes = false;

  Watch watch;
  Values values;

  SERRATE_FUNCTION auto operator()(Index i) const {
    const auto result = values(i);
    watch(i, result.check);
    return result.value;
  }
};

/// Calls `run` with values that are not checked, and fails the call if a check does.
template <class Engine, class Values, class Run>
void with_checks(Engine& engine, const Values& values, const Run& run) {
  if constexpr (is_checked<ValueOf<Values>>) {
    const auto watch = engine.watch();
    run(Watched<std::remove_const_t<decltype(watch)>, Values>{watch, values});
    explain(engine, watch, values);
  } else {
    run(values);
  }
}

// Functors that many kernels want.

struct Itself {
  template <class Item>
  SERRATE_FUNCTION Item operator()(Index /*i*/, Item item) const {
    return item;
  }
};

/// Marks a functor that is long, so that a GPU's thread runs it once and has one copy of its code.
template <class Function>
struct CostlyFunction {
  using Costly = void;

  Function function;

  template <class... Arguments>
  SERRATE_FUNCTION auto operator()(const Arguments&... arguments) const {
    return function(arguments...);
  }
};

template <class Function>
CostlyFunction<Function> costly(const Function& function) {
  return {function};
}

struct SizeOfList {
  SERRATE_FUNCTION Index operator()(Index /*i*/, ListBounds list) const { return list.size; }
};

}  // namespace serrate::detail
