#include <serrate/plans/action.hpp>

#include <atomic>

namespace serrate::detail::plans {

const char* name_of(Op op) {
  static constexpr std::array names = {
      // clang-format off
      "root", "regular_rows", "selection", "same_lengths",
      "input", "constant", "fill", "apply", "choose", "gather", "spread", "gather_joined", "relabel",
      "kept", "slots", "kept_offsets",
      "regular_offsets", "counted_offsets", "picked_offsets", "joined_offsets", "tuple_offsets",
      "nested_offsets",
      "sizes", "ranks", "positions", "parents", "picked_items", "located_items", "join",
      "joined_items", "tuples", "member",
      "reduce", "reduce_to_rank", "sort", "argsort",
      "stored_lists", "stored_selection", "compact",
      // clang-format on
  };
  static_assert(names.size() == static_cast<std::size_t>(Op::compact) + 1);
  return names[static_cast<std::size_t>(op)];
}

std::optional<Reach> reach_of(Op op) {
  if (op == Op::picked_items) return Reach{2, 1};
  const bool reaches = op == Op::gather || op == Op::spread || op == Op::nested_offsets ||
                       op == Op::picked_offsets || op == Op::located_items;
  return reaches ? std::optional(Reach{1, 0}) : std::nullopt;
}

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::size_t hash_of(const Action& action) {
  std::size_t hash = mixed(0, static_cast<std::uint64_t>(action.op));
  for (const Index number : action.numbers) hash = mixed(hash, static_cast<std::uint64_t>(number));
  return mixed(hash, reinterpret_cast<std::uintptr_t>(action.function));
}

}  // namespace serrate::detail::plans
