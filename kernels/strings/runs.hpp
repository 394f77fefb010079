#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/common/selection.hpp>
#include <serrate/kernels/strings/keys.hpp>

namespace serrate::detail {

/// The order so far, and what order.hpp knows of each slot.
struct TiedStrings {
  Window<Index> order;
  Window<Byte> ties;  ///< Whether a slot is in the run of the one before it. The end has an entry.
  Window<Index> depths;
  Strings strings;
  bool ascending;
};

/// The strings that one round of order.hpp sorts, packed together. A slot is a place in the
/// final order.
struct Runs {
  Selection heads;        ///< The slots at which runs begin.
  Window<Index> offsets;  ///< Of the runs among the members.
  Window<Index> slots;    ///< Each member's slot.
  Window<Index> members;  ///< Each member's string.
  Window<Index> depths;   ///< By slot: the bytes that its run has in common.

  [[nodiscard]] SERRATE_FUNCTION Index run_of(Index member) const {
    return heads.before(slots[member] + 1) - 1;
  }

  [[nodiscard]] SERRATE_FUNCTION Range rest(const Strings& strings, Index member) const {
    return strings.rest(members[member], depths[slots[member]]);
  }

  /// The pivot of a member's run. It changes from round to round and has no effect on the result.
  [[nodiscard]] SERRATE_FUNCTION Index pivot_of(Index member, Index round) const {
    const Index run = run_of(member);
    std::uint64_t mixed = static_cast<std::uint64_t>(run * 64 + round) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 31U) * 0xbf58476d1ce4e5b9;
    const auto size = static_cast<std::uint64_t>(offsets[run + 1] - offsets[run]);
    return offsets[run] + static_cast<Index>((mixed >> 32U) * lesser(size, UINT32_MAX) >> 32U);
  }
};

}  // namespace serrate::detail
