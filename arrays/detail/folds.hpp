// How a fused loop reduces a list. A fold has a trivially copyable `State`, a `Result`, and
//
//   State start()
//   void add(State&, places, values...)
//   void merge(State&, State later)
//   Result finish(State, steps, list)
//
// It may say that it `counts_steps`: its state is how many steps would each make it other than 0.
#pragma once

#include <limits>
#include <utility>

#include <serrate/arrays/detail/nesting.hpp>
#include <serrate/arrays/detail/sources.hpp>
#include <serrate/arrays/detail/stages.hpp>

namespace serrate::detail::arrays {

template <class T, class Combine>
struct Combining {
  using State = T;
  using Result = T;

  T identity;
  Combine combine;

  [[nodiscard]] SERRATE_FUNCTION T start() const { return identity; }
  SERRATE_FUNCTION void merge(T& state, const T& later) const { state = combine(state, later); }

  template <class Steps>
  [[nodiscard]] SERRATE_FUNCTION T finish(const T& state, const Steps& /*steps*/,
                                          Index /*list*/) const {
    return state;
  }

  template <class Where, class Value>
  SERRATE_FUNCTION void add(T& state, const Where& /*places*/, const Value& value) const {
    merge(state, static_cast<T>(value));
  }
};

/// `A` if it holds every `B`, and else a type that does.
template <class A, class B>
constexpr auto widen() {
  if constexpr (!Narrows<B, A>) {
    return std::type_identity<A>{};
  } else if constexpr (std::is_floating_point_v<A>) {
    return std::type_identity<double>{};
  } else {
    constexpr bool needs_sign = std::is_unsigned_v<A> && std::is_integral_v<B> &&
                                sizeof(A) >= sizeof(B) && std::is_signed_v<B>;
    return std::type_identity<std::conditional_t<needs_sign, Index, B>>{};
  }
}

template <class A, class B>
using Widened = typename decltype(widen<A, B>())::type;

/// The type in which `reduce` works: that of its identity, widened to hold the items and, for an
/// integer, what `Combine` returns. That C++ computes small integers as `int` is no reason to
/// widen.
template <class Identity, class Item, class Combine>
struct Accumulator {
  using Start = Widened<Identity, Item>;
  using Returned = ResultOf<Combine, Start, Start>;
  static constexpr bool promoted = std::is_same_v<Returned, int> && sizeof(Start) < sizeof(int);
  using Type =
      std::conditional_t<std::is_integral_v<Start> && !promoted, Widened<Start, Returned>, Start>;
};

/// Has the one parameter of `static_cast<T>`.
template <class T>
struct Casting {
  void operator()(const T& value) const;
};

struct Plus {
  template <class T>
  SERRATE_FUNCTION T operator()(T a, T b) const {
    if constexpr (std::is_same_v<T, Index>) {
      return wrapping_add(a, b);
    } else {
      return a + b;
    }
  }
};

template <class Item>
struct Summing : Combining<Total<Item>, Plus> {
  static constexpr bool counts_steps = std::is_same_v<Item, bool>;
};

struct Counting : Combining<Index, Plus> {
  static constexpr bool counts_steps = true;

  template <class... Ignored>
  SERRATE_FUNCTION void add(Index& state, const Ignored&... /*step*/) const {
    ++state;
  }
};

/// Looks for a step whose test gives `wanted`. On a short list a branch to stop early would cost
/// more than it saves.
template <bool wanted, class Predicate>
struct Searching {
  using State = bool;
  using Result = bool;
  static constexpr bool counts_steps = true;

  Predicate predicate;

  [[nodiscard]] SERRATE_FUNCTION bool start() const { return false; }
  SERRATE_FUNCTION void merge(bool& found, bool later) const { found = found || later; }

  template <class Steps>
  [[nodiscard]] SERRATE_FUNCTION bool finish(bool found, const Steps& /*steps*/,
                                             Index /*list*/) const {
    return found == wanted;
  }

  template <class Where, class... Values>
  SERRATE_FUNCTION void add(bool& found, const Where& /*places*/, const Values&... values) const {
    found |= static_cast<bool>(predicate(values...)) == wanted;
  }
};

/// What `Choosing` gives for its step: a function of the values, or the places.
template <class Function>
struct KeepValues {
  Function function;

  template <int width, class... Values>
  using Kept = ResultOf<Function, Values...>;

  template <class Result, int width, class Steps>
  SERRATE_FUNCTION Result get(const Places<width>& places, const Steps& steps, Index list) const {
    Result result;
    steps.visit_at(list, places, [&](const auto& /*places*/, const auto&... values) {
      result = function(values...);
    });
    return result;
  }
};

struct KeepPlaces {
  template <int width, class... Values>
  using Kept = std::conditional_t<width == 1, Index, Repeated<Index, width>>;

  template <class Result, int width, class Steps>
  SERRATE_FUNCTION Result get(const Places<width>& places, const Steps& /*steps*/,
                              Index /*list*/) const {
    return bundle(places, std::make_index_sequence<width>{});
  }

  template <class Where, std::size_t... k>
  SERRATE_FUNCTION static auto bundle(const Where& places, std::index_sequence<k...> /*all*/) {
    return Bundle{}(places.of[k]...);
  }
};

/// Chooses the first step of the least or the greatest key. A key that is NaN is never chosen. It
/// notes only the step's places, without a branch, and visits it again at the end.
template <bool least, int width, class KeyOf, class Keep, class... Values>
struct Choosing {
  using Key = ResultOf<KeyOf, Values...>;
  using Result = Optional<typename Keep::template Kept<width, Values...>>;

  /// A key that none is worse than.
  static constexpr Key worst =
      std::is_floating_point_v<Key>
          ? (least ? 1 : -1) * std::numeric_limits<Key>::infinity()
          : (least ? std::numeric_limits<Key>::max() : std::numeric_limits<Key>::lowest());

  struct State {
    Key key;
    Places<width> places;  ///< The first is negative until there is a step.
  };

  KeyOf key_of;
  Keep keep;

  [[nodiscard]] SERRATE_FUNCTION State start() const { return {worst, {{-1}}}; }

  SERRATE_FUNCTION void add(State& state, const Places<width>& places,
                            const Values&... values) const {
    merge(state, {key_of(values...), places});
  }

  /// This passes over a key that is the worst, which matters only if there is no better one.
  SERRATE_FUNCTION void add_hastily(State& state, const Places<width>& places,
                                    const Values&... values) const {
    take_if_better(state, {key_of(values...), places});
  }

  SERRATE_FUNCTION static bool is_sure(const State& state) { return state.places.of[0] >= 0; }

  SERRATE_FUNCTION void merge(State& state, const State& later) const {
    if (!(least ? later.key < worst : later.key > worst)) [[unlikely]] {
      if (later.key == worst && state.places.of[0] < 0) state = later;
      return;
    }
    take_if_better(state, later);
  }

  SERRATE_FUNCTION static void take_if_better(State& state, const State& later) {
    const Key best = state.key;
    const bool is_chosen = least ? later.key < best : later.key > best;
    state.key = is_chosen ? later.key : best;
    if constexpr (width == 1) {
      state.places.of[0] = is_chosen ? later.places.of[0] : state.places.of[0];
    } else {
      for (int k = 0; k < width; ++k) {
        state.places.of[k] ^= (state.places.of[k] ^ later.places.of[k]) & -Index{is_chosen};
      }
    }
  }

  template <class Steps>
  [[nodiscard]] SERRATE_FUNCTION Result finish(const State& state, const Steps& steps,
                                               Index list) const {
    if (state.places.of[0] < 0) return {};
    return keep.template get<Result>(state.places, steps, list);
  }
};

}  // namespace serrate::detail::arrays
