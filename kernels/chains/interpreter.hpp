// One thread's part of a chain. It takes eight rows through each code, which shares the cost of
// decoding among them and keeps eight loads in flight.
#pragma once

#include <cstdint>

#include <serrate/core/span.hpp>
#include <serrate/kernels/chains/arithmetic.hpp>
#include <serrate/kernels/primitives/common/bytes.hpp>

namespace serrate::detail::chains {

inline constexpr int thread_rows = 8;

/// What a thread moves at once.
struct alignas(16) Words {
  std::uint32_t of[4];
};

/// A thread's share of a slot.
inline constexpr int slot_parts = thread_rows * sizeof(std::uint32_t) / sizeof(Words);

/// The thread has rows `first`, `first + threads` and so on, and its parts of slots at `slots[0]`,
/// `slots[threads]` and so on. A row beyond the last repeats an earlier one, and is not stored.
/// Without `has_wide` it knows no 64-bit values, and with half the registers is 1.5 times as fast.
template <int threads, bool has_wide>
class Interpreter {
 public:
  SERRATE_FUNCTION Interpreter(Words* slots, Index first, Index rows, Fault fault)
      : slots_(slots),
        first_(lesser(first, rows - 1)),
        left_(static_cast<int>(clamp(rows - first, 0, thread_rows * threads))),
        fault_(fault) {}

  SERRATE_FUNCTION void run(const Code& code) {
    if (code.a.slot() != Location::nowhere) fetch(code, code.a, held_);
    if (code.b.slot() != Location::nowhere) fetch(code, code.b, second_);
    if (code.kind == Kind::float32) {
      run_as<float>(code);
    } else if (code.kind == Kind::uint32) {
      run_as<std::uint32_t>(code);
    } else if (!has_wide || code.kind == Kind::int32) {
      run_as<std::int32_t>(code);
    } else if constexpr (has_wide) {
      run_wide(code);
    }
    if (code.to.slot() == Location::nowhere) return;
    save(code.to.slot(), held_.low);
    if (has_wide && code.to.is_wide()) save(code.to.slot() + 1, held_.high);
  }

 private:
  using Halves = std::uint32_t[thread_rows];

  struct Values {
    Halves low;
    Halves high;

    template <class T>
    [[nodiscard]] SERRATE_FUNCTION T get(int k) const {
      if constexpr (sizeof(T) == 4)
        return bits_as<T>(low[k]);
      else
        return bits_as<T>(std::uint64_t{high[k]} << 32U | low[k]);
    }
  };

  SERRATE_FUNCTION void restore(int slot, Halves& halves) const {
    SERRATE_UNROLL
    for (int part = 0; part < slot_parts; ++part) {
      const Words words = slots_[(slot * slot_parts + part) * threads];
      SERRATE_UNROLL
      for (int k = 0; k < 4; ++k) halves[4 * part + k] = words.of[k];
    }
  }

  SERRATE_FUNCTION void save(int slot, const Halves& halves) {
    SERRATE_UNROLL
    for (int k = 0; k < thread_rows; k += 4) {
      slots_[(slot * slot_parts + k / 4) * threads] = {halves[k], halves[k + 1], halves[k + 2],
                                                       halves[k + 3]};
    }
  }

  SERRATE_FUNCTION void fetch(const Code& code, Location from, Values& values) const {
    if (from.slot() == Location::immediate) {
      SERRATE_UNROLL
      for (int k = 0; k < thread_rows; ++k) {
        values.low[k] = static_cast<std::uint32_t>(code.bits);
        if (has_wide) values.high[k] = static_cast<std::uint32_t>(code.bits >> 32U);
      }
      return;
    }
    restore(from.slot(), values.low);
    if (has_wide && from.is_wide()) restore(from.slot() + 1, values.high);
  }

  /// Sets the accumulator to `value(k)` for each of the thread's rows.
  template <class T, class Value>
  SERRATE_FUNCTION void put(const Value& value) {
    SERRATE_UNROLL
    for (int k = 0; k < thread_rows; ++k) {
      const auto bits = bits_as<BitsOf<T>>(static_cast<T>(value(k)));
      held_.low[k] = static_cast<std::uint32_t>(bits);
      if constexpr (has_wide && sizeof(T) == 8)
        held_.high[k] = static_cast<std::uint32_t>(bits >> 32U);
    }
  }

  template <class Item>
  SERRATE_FUNCTION static Item* buffer_of(const Code& code) {
    return reinterpret_cast<Item*>(code.bits);  // NOLINT(performance-no-int-to-ptr)
  }

  /// Sets the accumulator to `convert` of the thread's rows of a buffer.
  template <class T, class Item, class Convert>
  SERRATE_FUNCTION void load_rows(const Code& code, const Convert& convert) {
    const Item* const items = buffer_of<const Item>(code) + first_;
    if (left_ == thread_rows * threads)
      return put<T>([&](int k) { return convert(load(items + k * threads)); });
    put<T>([&](int k) { return convert(load(items + (k * threads < left_ ? k * threads : 0))); });
  }

  template <class T, class Item, class Position>
  SERRATE_FUNCTION void gather(const Code& code) {
    const Item* const items = buffer_of<const Item>(code);
    const auto size = static_cast<Position>(code.size);
    bool is_outside = false;
    put<T>([&](int k) {
      const auto position = held_.template get<Position>(k);
      is_outside |= position >= size;
      return position < size ? load(items + position) : Item{0};
    });
    if (is_outside && code.operation == Operation::gather) fault_.raise();
    spread_size_ = code.size;
  }

  template <class T, class Item>
  SERRATE_FUNCTION void move(const Code& code) {
    if (code.operation == Operation::load) {
      load_rows<T, Item>(code, [](Item item) { return item; });
    } else if (code.operation == Operation::store) {
      Item* const items = buffer_of<Item>(code) + first_;
      SERRATE_UNROLL
      for (int k = 0; k < thread_rows; ++k) {
        if (k * threads < left_) items[k * threads] = static_cast<Item>(held_.template get<T>(k));
      }
    } else if (has_wide && code.operation == Operation::join) {
      const Item* const items = buffer_of<const Item>(code);
      put<T>([&](int k) {
        const Index position = wrapping_subtract(held_.template get<Index>(k), spread_size_);
        return is_below(position, code.size) ? load(items + position) : second_.template get<T>(k);
      });
    } else if (has_wide && code.a.is_wide()) {
      gather<T, Item, std::uint64_t>(code);
    } else {
      gather<T, Item, std::uint32_t>(code);
    }
  }

  template <class T>
  SERRATE_FUNCTION void move_by_width(const Code& code) {
    if constexpr (std::is_same_v<T, std::int32_t>) {
      if (code.bytes == 1) return move<T, std::int8_t>(code);
      if (code.bytes == 2) return move<T, std::int16_t>(code);
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
      if (code.operation == Operation::load_position) {
        return load_rows<T, std::uint64_t>(code,
                                           [](std::uint64_t at) { return lesser(at, UINT32_MAX); });
      }
      if (code.bytes == 1) return move<T, std::uint8_t>(code);
      if (code.bytes == 2) return move<T, std::uint16_t>(code);
    }
    move<T, T>(code);
  }

  template <class T>
  SERRATE_FUNCTION void convert(const Code& code) {
    const auto as = [&]<class To>(To /*zero*/) {
      return [&](int k) { return static_cast<To>(held_.template get<T>(k)); };
    };
    switch (code.result) {
      case Kind::int32:
        if (code.bytes == 1) return put<std::int32_t>(as(std::int8_t{}));
        if (code.bytes == 2) return put<std::int32_t>(as(std::int16_t{}));
        return put<std::int32_t>(as(T{}));
      case Kind::uint32:
        if (code.bytes == 1) return put<std::uint32_t>(as(std::uint8_t{}));
        if (code.bytes == 2) return put<std::uint32_t>(as(std::uint16_t{}));
        return put<std::uint32_t>(as(T{}));
        // clang-format off
      case Kind::int64: return put<std::int64_t>(as(T{}));
      case Kind::uint64: return put<std::uint64_t>(as(T{}));
      case Kind::float32: return put<float>(as(T{}));
      case Kind::float64: return put<double>(as(T{}));
        // clang-format on
    }
  }

  SERRATE_FUNCTION void run_wide(const Code& code) {
    if (code.kind == Kind::int64) return run_as<std::int64_t>(code);
    if (code.kind == Kind::float64) return run_as<double>(code);
    run_as<std::uint64_t>(code);
  }

  template <class T>
  SERRATE_FUNCTION void run_as(const Code& code) {
    const auto each = [&](const auto& f) {
      put<T>([&](int k) { return f(held_.template get<T>(k), second_.template get<T>(k)); });
    };
    const auto test = [&](const auto& f) {
      put<std::uint32_t>(
          [&](int k) { return f(held_.template get<T>(k), second_.template get<T>(k)); });
    };
    using W = Wrapping<T>;
    if (code.operation <= Operation::store) return move_by_width<T>(code);
    if (code.operation == Operation::add) return each([](W a, W b) { return a + b; });
    if (code.operation == Operation::multiply) return each([](W a, W b) { return a * b; });
    switch (code.operation) {
      case Operation::choose: {
        Halves flags;
        restore(code.c.slot(), flags);
        return put<T>([&](int k) {
          return flags[k] != 0 ? held_.template get<T>(k) : second_.template get<T>(k);
        });
      }
        // clang-format off
      case Operation::convert: return convert<T>(code);
      case Operation::copy: return;
      case Operation::is_nonzero: return test([](T a, T) { return a != 0; });
      case Operation::subtract: return each([](W a, W b) { return a - b; });
      case Operation::negative: return each([](T a, T) { return negated(a); });
      case Operation::absolute: return each([](T a, T) { return absolute(a); });
      case Operation::square: return each([](W a, W) { return a * a; });
      case Operation::sign: return each([](T a, T) { return is_nan(a) ? a : T(a > 0) - T(is_negative(a)); });
      case Operation::maximum: return each([](T a, T b) { return a > b || is_nan(a) ? a : b; });
      case Operation::minimum: return each([](T a, T b) { return a < b || is_nan(a) ? a : b; });
      case Operation::less: return test([](T a, T b) { return a < b; });
      case Operation::less_equal: return test([](T a, T b) { return a <= b; });
      case Operation::greater: return test([](T a, T b) { return a > b; });
      case Operation::greater_equal: return test([](T a, T b) { return a >= b; });
      case Operation::equal: return test([](T a, T b) { return a == b; });
      case Operation::not_equal: return test([](T a, T b) { return a != b; });
      case Operation::logical_and: return test([](T a, T b) { return a != 0 && b != 0; });
      case Operation::logical_or: return test([](T a, T b) { return a != 0 || b != 0; });
      case Operation::logical_xor: return test([](T a, T b) { return (a != 0) != (b != 0); });
      case Operation::logical_not: return test([](T a, T) { return a == 0; });
      default: break;
    }
    if constexpr (std::is_integral_v<T>) {
      switch (code.operation) {
        case Operation::bitwise_and: return each([](T a, T b) { return a & b; });
        case Operation::bitwise_or: return each([](T a, T b) { return a | b; });
        case Operation::bitwise_xor: return each([](T a, T b) { return a ^ b; });
        case Operation::invert: return each([](T a, T) { return ~a; });
        case Operation::left_shift: return each([](T a, T b) { return shifted_left(a, b); });
        case Operation::right_shift: return each([](T a, T b) { return shifted_right(a, b); });
        default: break;
      }
    } else {
      switch (code.operation) {
        case Operation::divide: return each([](T a, T b) { return a / b; });
        case Operation::sqrt: return each([](T a, T) { return std::sqrt(a); });
        case Operation::isnan: return test([](T a, T) { return std::isnan(a); });
        case Operation::isinf: return test([](T a, T) { return std::isinf(a); });
        case Operation::isfinite: return test([](T a, T) { return std::isfinite(a); });
        case Operation::signbit: return test([](T a, T) { return bits_as<BitsOf<T>>(a) >> (8 * sizeof(T) - 1); });
        default: break;
      }
    }
    // clang-format on
    each([operation = code.operation](T a, T b) { return costly(operation, a, b); });
  }

  Words* slots_;
  Index first_;
  int left_;  ///< The rows from `first_` on, as far as the thread reaches.
  Fault fault_;
  Index spread_size_ = 0;
  Values held_{};  ///< The accumulator.
  Values second_{};
};

}  // namespace serrate::detail::chains
