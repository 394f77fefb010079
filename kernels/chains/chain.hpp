// A chain is a short program of loads, arithmetic and stores, which runs once for each row. One
// fixed kernel interprets it, so that its temporaries never reach memory and nothing is compiled.
//
//   load index; gather items; multiply by 2; store out       // out[i] = items[index[i]] * 2
//
// Each code leaves its result in the *accumulator*, which is in registers, and may also save it in
// a *slot*. A slot holds 32 bits for each row; a 64-bit value takes that slot and the next.
#pragma once

#include <cstdint>

#include <serrate/kernels/engine/engine.hpp>

namespace serrate::detail::chains {

/// What a value is in a slot. Narrower integers, and bools, are widened to 32 bits.
enum class Kind : std::uint8_t { int32, uint32, int64, uint64, float32, float64 };

constexpr bool is_wide(Kind kind) {
  return kind == Kind::int64 || kind == Kind::uint64 || kind == Kind::float64;
}

/// Arithmetic has the names and the meaning of NumPy's functions.
enum class Operation : std::uint8_t {
  // clang-format off
  load,           ///< Row `i` of a buffer.
  load_position,  ///< The same from int64 to uint32. One that does not fit becomes the largest.
  gather,         ///< The item of a buffer at `a`. A position outside it is a fault.
  spread,         ///< The same, but 0 for a position outside.
  join,           ///< Follows a `spread` into `b`, and goes on in a second buffer where that ends.
  store,          ///< Stores `a` in row `i`.
  choose,         ///< `a` where `c` is not zero, and else `b`.
  convert,        ///< `a` as a `result` of `bytes` bytes.
  copy, is_nonzero,
  add, subtract, multiply, negative, absolute, square, sign, maximum, minimum,
  less, less_equal, greater, greater_equal, equal, not_equal,
  logical_and, logical_or, logical_xor, logical_not,
  // For integers alone.
  bitwise_and, bitwise_or, bitwise_xor, invert, left_shift, right_shift,
  // For floating numbers alone.
  divide, sqrt, isnan, isinf, isfinite, signbit,
  // Those that take so long that a call costs nothing beside them. Integers have the first three.
  floor_divide, remainder, power,
  fmod, reciprocal, floor, ceil, trunc, rint, copysign, fmax, fmin, hypot, cbrt,
  exp, exp2, expm1, log, log2, log10, log1p, deg2rad, rad2deg,
  sin, cos, tan, arcsin, arccos, arctan, arctan2, sinh, cosh, tanh, arcsinh, arccosh, arctanh,
  // clang-format on
};

constexpr bool is_gather(Operation operation) {
  return operation == Operation::gather || operation == Operation::spread;
}

/// Where a value is: in the slot of that number, and the next if it is wide, or in one of these.
struct Location {
  static constexpr std::uint8_t nowhere = 63;    ///< For `a`, the accumulator.
  static constexpr std::uint8_t immediate = 62;  ///< The code's own `bits`.
  static constexpr std::uint8_t wide = 64;

  std::uint8_t bits = nowhere;

  [[nodiscard]] SERRATE_FUNCTION int slot() const { return bits % wide; }
  [[nodiscard]] SERRATE_FUNCTION bool is_wide() const { return bits >= wide; }
};

struct alignas(8) Code {
  Operation operation;
  Kind kind;           ///< Of the operands, or of the buffer's items.
  Kind result;         ///< For `convert`.
  std::uint8_t bytes;  ///< Of an item of the buffer.
  Location to{};
  Location a{};
  Location b{};
  Location c{};
  std::uint64_t bits = 0;  ///< The address of the buffer, or a constant.
  Index size = 0;          ///< Of the buffer that is gathered from. Others have the chain's rows.
};

/// The codes are arguments of the launch, which holds 4 kB, and the slots fill 48 kB of a team's
/// scratch at most.
inline constexpr int most_codes = 128;
inline constexpr int most_slots = 22;

struct Chain {
  Code codes[most_codes];
  int length = 0;
  int slots = 0;
  bool has_wide = false;  ///< Whether a `kind` or a `result` has 64 bits.
};

/// Runs a chain on `rows` rows, within a call of a `KokkosEngine`. The caller vouches for its slots
/// and buffers.
void run_chain(EngineBase& engine, const Chain& chain, Index rows);

}  // namespace serrate::detail::chains
