// What one step does, whether it is a column of the recorded graph or a step of a plan.
//
// A *domain* is a set of rows: the events, the jets of the events, or those that pass a cut. Every
// column has one item for each row of its domain. A column of *positions* or of *offsets* also has
// a *target*, the domain that it points into. Each domain but a root has a parent, and a stretch of
// the parent's rows owns a stretch of its rows. That is why a plan can run on any stretch of the
// root's rows, a *morsel*, with positions counted from the morsel's start.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <serrate/catalog/item_type.hpp>
#include <serrate/core/types.hpp>
#include <serrate/kernels/chains/chain.hpp>

namespace serrate::detail::plans {

using catalog::Type;

/// An item of a column. A complex number has two lanes; other types go as unsigned integers.
struct Item {
  Type type = Type::int64;
  std::uint8_t lanes = 1;

  [[nodiscard]] std::size_t bytes() const { return catalog::size_of(type) * lanes; }
  bool operator==(const Item&) const = default;
};

/// Items in the memory of the host or of a device.
struct Buffer {
  std::shared_ptr<void> owner;  ///< Empty if something else keeps the items alive.
  std::byte* data = nullptr;
  Index size = 0;
};

/// The operands and results of a function together.
inline constexpr std::size_t most_loop_arguments = 12;

/// A number that no earlier call has given.
std::uint64_t next_serial();

/// Arithmetic that a caller brings, or the name of a reducer of the catalog.
struct Function {
  /// Takes the addresses and strides of the operands and then of the results. False if it fails.
  using Loop = std::function<bool(char** items, Index count, const Index* strides)>;

  std::string name;
  std::vector<Item> operands;
  std::vector<Item> results;
  Loop loop;
  bool is_costly = false;  ///< Whether it takes longer than a gather.
  bool may_fail = false;
  std::optional<chains::Operation> in_chain{};  ///< What a device does in place of the loop.
  std::uint64_t serial = next_serial();         ///< Unlike its address, it is never used again.
};

/// recording.hpp gives the contract of each.
enum class Op : std::uint8_t {
  // clang-format off
  root, regular_rows, selection, same_lengths,
  input, constant, fill, apply, choose, gather, spread, gather_joined, relabel,
  kept, slots, kept_offsets,
  regular_offsets, counted_offsets, picked_offsets, joined_offsets, tuple_offsets, nested_offsets,
  sizes, ranks, positions, parents, picked_items, located_items, join, joined_items, tuples, member,
  reduce, reduce_to_rank, sort, argsort,
  // Only plans have these: domains whose offsets or positions are stored, and a gather by a mask.
  stored_lists, stored_selection, compact,
  // clang-format on
};

const char* name_of(Op op);

/// The places, among a step's inputs, of its positions and of what they point into.
struct Reach {
  std::size_t positions;
  std::size_t source;
};

/// Nothing for a step that does not read at positions.
std::optional<Reach> reach_of(Op op);

/// What a step gives: an item for each row, one more than that, or no values.
enum class Form : std::uint8_t { items, offsets, nothing };

/// The floating-point exceptions that matter to the caller, as bits in NumPy's order.
struct Watch {
  static constexpr int divide = 1;
  static constexpr int overflow = 2;
  static constexpr int underflow = 4;
  static constexpr int invalid = 8;

  int noted = 0;  ///< Those that a run reports.
  int fatal = 0;  ///< Those that fail it.

  bool operator==(const Watch&) const = default;
};

struct Action {
  Op op = Op::root;
  Item item{};
  Form form = Form::items;
  bool is_domain = false;          ///< Whether it makes rows. Offsets that do are their own target.
  std::array<Index, 2> numbers{};  ///< Its literal arguments, or the bytes of a constant.
  const Function* function = nullptr;
  Watch watch{};

  /// Whether its arithmetic can fail, so that it must run on exactly the rows that it was given.
  [[nodiscard]] bool may_fail() const {
    return op == Op::apply && (function->may_fail || watch.fatal != 0);
  }

  bool operator==(const Action&) const = default;
};

/// For tables of steps: mixes a number into a hash.
inline std::size_t mixed(std::size_t hash, std::uint64_t number) {
  return (hash ^ (hash >> 29U) ^ number) * 0x9e3779b97f4a7c15U;
}

std::size_t hash_of(const Action& action);

}  // namespace serrate::detail::plans
