// One thread's part of a chain. It takes four rows through each code, which shares the cost of
// decoding among them and keeps four loads in flight.
#pragma once

#include <cstdint>
#include <cstring>

#include <serrate/core/span.hpp>
#include <serrate/kernels/chains/arithmetic.hpp>
#include <serrate/kernels/primitives/common/bytes.hpp>

namespace serrate::detail::chains {

inline constexpr int thread_rows = 4;

/// A thread's share of one slot.
struct alignas(16) Slot {
  std::uint32_t words[thread_rows];
};

/// The thread has rows `first`, `first + threads` and so on, and slots `slots[0]`, `slots[threads]`
/// and so on. A row beyond the last repeats the last, and is not stored.
template <int threads>
class Interpreter {
 public:
  SERRATE_FUNCTION Interpreter(Slot* slots, Index first, Index rows, Fault fault)
      : slots_(slots),
        first_(lesser(first, rows - 1)),
        left_(static_cast<int>(clamp(rows - first, 0, thread_rows * threads))),
        fault_(fault) {}

  SERRATE_FUNCTION void run(const Code& code) {
    switch (code.kind) {
      // clang-format off
      case Kind::int32: return run_as<std::int32_t>(code);
      case Kind::uint32: return run_as<std::uint32_t>(code);
      case Kind::int64: return run_as<std::int64_t>(code);
      case Kind::uint64: return run_as<std::uint64_t>(code);
      case Kind::float32: return run_as<float>(code);
      case Kind::float64: return run_as<double>(code);
        // clang-format on
    }
  }

 private:
  template <class T>
  struct Values {
    T of[thread_rows];
  };

  template <class T>
  static constexpr int parts = sizeof(Values<T>) / sizeof(Slot);

  template <class T>
  [[nodiscard]] SERRATE_FUNCTION Values<T> get(const Code& code, int slot) const {
    Values<T> values;
    if (slot == immediate) {
      const auto bits = static_cast<BitsOf<T>>(code.bits);
      SERRATE_UNROLL
      for (T& value : values.of) memcpy(&value, &bits, sizeof value);
      return values;
    }
    SERRATE_UNROLL
    for (int part = 0; part < parts<T>; ++part) {
      const Slot own = slots_[(slot + part) * threads];
      memcpy(&values.of[part * thread_rows / parts<T>], &own, sizeof own);
    }
    return values;
  }

  /// Sets the code's result to `value(k)` for each of the thread's rows.
  template <class T, class Value>
  SERRATE_FUNCTION void put(const Code& code, const Value& value) {
    Values<T> values;
    SERRATE_UNROLL
    for (int k = 0; k < thread_rows; ++k) values.of[k] = static_cast<T>(value(k));
    SERRATE_UNROLL
    for (int part = 0; part < parts<T>; ++part) {
      Slot own;
      memcpy(&own, &values.of[part * thread_rows / parts<T>], sizeof own);
      slots_[(code.to + part) * threads] = own;
    }
  }

  template <class Item>
  SERRATE_FUNCTION static Item* buffer_of(const Code& code) {
    return reinterpret_cast<Item*>(code.bits);  // NOLINT(performance-no-int-to-ptr)
  }

  template <class T, class Item>
  SERRATE_FUNCTION void move(const Code& code) {
    if (code.operation == Operation::store) {
      const Values<T> a = get<T>(code, code.a);
      Item* const items = buffer_of<Item>(code) + first_;
      SERRATE_UNROLL
      for (int k = 0; k < thread_rows; ++k) {
        if (k * threads < left_) items[k * threads] = static_cast<Item>(a.of[k]);
      }
    } else if (code.operation == Operation::load) {
      const Item* const items = buffer_of<const Item>(code) + first_;
      put<T>(code, [&](int k) { return load(items + (k * threads < left_ ? k * threads : 0)); });
    } else if (code.operation == Operation::join) {
      const Values<Index> at = get<Index>(code, code.a);
      const Values<T> earlier = get<T>(code, code.b);
      const Item* const items = buffer_of<const Item>(code);
      put<T>(code, [&](int k) {
        const Index position = wrapping_subtract(at.of[k], spread_size_);
        return is_below(position, code.size) ? load(items + position) : earlier.of[k];
      });
    } else {
      spread_size_ = code.size;
      const Values<Index> at = get<Index>(code, code.a);
      const Item* const items = buffer_of<const Item>(code);
      bool is_outside = false;
      put<T>(code, [&](int k) {
        const bool exists = is_below(at.of[k], code.size);
        is_outside |= !exists;
        return exists ? load(items + at.of[k]) : Item{0};
      });
      if (is_outside && code.operation == Operation::gather) fault_.raise();
    }
  }

  template <class T>
  SERRATE_FUNCTION void move_by_width(const Code& code) {
    if constexpr (std::is_same_v<T, std::int32_t>) {
      if (code.bytes == 1) return move<T, std::int8_t>(code);
      if (code.bytes == 2) return move<T, std::int16_t>(code);
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
      if (code.bytes == 1) return move<T, std::uint8_t>(code);
      if (code.bytes == 2) return move<T, std::uint16_t>(code);
    }
    move<T, T>(code);
  }

  template <class T>
  SERRATE_FUNCTION void convert(const Code& code, const Values<T>& a) {
    const auto as = [&]<class To>(To /*zero*/) {
      return [&](int k) { return static_cast<To>(a.of[k]); };
    };
    switch (code.result) {
      case Kind::int32:
        if (code.bytes == 1) return put<std::int32_t>(code, as(std::int8_t{}));
        if (code.bytes == 2) return put<std::int32_t>(code, as(std::int16_t{}));
        return put<std::int32_t>(code, as(T{}));
      case Kind::uint32:
        if (code.bytes == 1) return put<std::uint32_t>(code, as(std::uint8_t{}));
        if (code.bytes == 2) return put<std::uint32_t>(code, as(std::uint16_t{}));
        return put<std::uint32_t>(code, as(T{}));
        // clang-format off
      case Kind::int64: return put<std::int64_t>(code, as(T{}));
      case Kind::uint64: return put<std::uint64_t>(code, as(T{}));
      case Kind::float32: return put<float>(code, as(T{}));
      case Kind::float64: return put<double>(code, as(T{}));
        // clang-format on
    }
  }

  template <class T>
  SERRATE_FUNCTION void run_as(const Code& code) {
    if (code.operation <= Operation::store) return move_by_width<T>(code);
    const Values<T> first = get<T>(code, code.a);
    const Values<T> second = get<T>(code, code.b);
    const auto each = [&](const auto& f) {
      put<T>(code, [&](int k) { return f(first.of[k], second.of[k]); });
    };
    const auto test = [&](const auto& f) {
      put<std::uint32_t>(code, [&](int k) { return f(first.of[k], second.of[k]); });
    };
    using W = Wrapping<T>;
    switch (code.operation) {
      case Operation::choose: {
        const Values<std::uint32_t> flags = get<std::uint32_t>(code, code.c);
        return put<T>(code, [&](int k) { return flags.of[k] != 0 ? first.of[k] : second.of[k]; });
      }
        // clang-format off
      case Operation::convert: return convert(code, first);
      case Operation::copy: return each([](T a, T) { return a; });
      case Operation::is_nonzero: return test([](T a, T) { return a != 0; });
      case Operation::add: return each([](W a, W b) { return a + b; });
      case Operation::subtract: return each([](W a, W b) { return a - b; });
      case Operation::multiply: return each([](W a, W b) { return a * b; });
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
        case Operation::signbit: return test([](T a, T) { return std::signbit(a) != 0; });
        default: break;
      }
    }
    // clang-format on
    each([operation = code.operation](T a, T b) { return costly(operation, a, b); });
  }

  Slot* slots_;
  Index first_;
  int left_;  ///< The rows from `first_` on, as far as the thread reaches.
  Fault fault_;
  Index spread_size_ = 0;
};

}  // namespace serrate::detail::chains
