// How a fused loop reduces a list. A fold has a trivially copyable `State`, a `Result`, and
//
//   State start()
//   void add(State&, places, values...)
//   void merge(State&, State later)
//   Result finish(State)
#pragma once

#include <utility>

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
  [[nodiscard]] SERRATE_FUNCTION T finish(const T& state) const { return state; }

  template <class Where, class Value>
  SERRATE_FUNCTION void add(T& state, const Where& /*places*/, const Value& value) const {
    merge(state, static_cast<T>(value));
  }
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

struct Counting : Combining<Index, Plus> {
  template <class... Ignored>
  SERRATE_FUNCTION void add(Index& state, const Ignored&... /*step*/) const {
    ++state;
  }
};

/// Looks for a step whose test gives `wanted`, and tests no more once it has one.
template <bool wanted, class Predicate>
struct Searching {
  using State = bool;
  using Result = bool;

  Predicate predicate;

  [[nodiscard]] SERRATE_FUNCTION bool start() const { return false; }
  SERRATE_FUNCTION void merge(bool& found, bool later) const { found = found || later; }
  [[nodiscard]] SERRATE_FUNCTION bool finish(bool found) const { return found == wanted; }

  template <class Where, class... Values>
  SERRATE_FUNCTION void add(bool& found, const Where& /*places*/, const Values&... values) const {
    found = found || static_cast<bool>(predicate(values...)) == wanted;
  }
};

/// What `Choosing` keeps of its step: a function of the values, or the places.
template <class Function>
struct KeepValues {
  Function function;

  template <class Where, class... Values>
  SERRATE_FUNCTION auto operator()(const Where& /*places*/, const Values&... values) const {
    return function(values...);
  }
};

struct KeepPlaces {
  template <int width, class... Values>
  SERRATE_FUNCTION auto operator()(const Places<width>& places, const Values&... /*values*/) const {
    return bundle(places, std::make_index_sequence<width>{});
  }

  template <class Where, std::size_t... k>
  SERRATE_FUNCTION static auto bundle(const Where& places, std::index_sequence<k...> /*all*/) {
    return Bundle{}(places.of[k]...);
  }
};

/// Chooses the first step of the least or the greatest key. A key that is NaN is never chosen.
template <bool least, class Key, class Kept, class KeyOf, class Keep>
struct Choosing {
  using Result = Optional<Kept>;

  struct State {
    Key key;
    Kept kept;
    bool found;
  };

  KeyOf key_of;
  Keep keep;

  [[nodiscard]] SERRATE_FUNCTION State start() const { return {}; }

  [[nodiscard]] SERRATE_FUNCTION static bool beats(Key key, const State& state) {
    if (state.found) return least ? key < state.key : key > state.key;
    return key == key;  // NOLINT(misc-redundant-expression): false for NaN
  }

  template <class Where, class... Values>
  SERRATE_FUNCTION void add(State& state, const Where& places, const Values&... values) const {
    const Key key = key_of(values...);
    if (beats(key, state)) state = {key, keep(places, values...), true};
  }

  SERRATE_FUNCTION void merge(State& state, const State& later) const {
    if (later.found && beats(later.key, state)) state = later;
  }

  [[nodiscard]] SERRATE_FUNCTION Result finish(const State& state) const {
    return state.found ? Result(state.kept) : Result();
  }
};

}  // namespace serrate::detail::arrays
