#include <serrate/harness/generators/reducers_draws.hpp>

namespace serrate::detail::harness {
namespace {

void count(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft), {.limit = draft.highest("offsets")});
  sometimes_disorder(draft, offsets);
  set_offsets(draft, offsets);
  draft.output("counts", count_of(offsets) - 1);
}

/// Any items, with some zeroed: half of them in a benchmark.
Buffer& draw_with_zeros(Draft& draft, const ReducedLists& lists) {
  const Index count = lists.extent() / lists.parts;
  Buffer& items = draw_items(draft, "items", lists.extent());
  // Bools are half false already.
  if (draft.sometimes(0.5) || items.type() == Type::boolean) return items;
  const Flags zeroed = draw_missing(draft, count);
  const auto width = static_cast<Index>(catalog::size_of(items.type())) * lists.parts;
  in_pieces(count, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      if (zeroed[i] != 0) std::fill_n(items.data() + i * width, width, std::byte{0});
    }
  });
  return items;
}

void count_non_zero(Draft& draft) {
  const ReducedLists lists = draw_reduced_lists(draft);
  draft.output("counts", lists.count());
  sometimes_widen_truth(draft, draw_with_zeros(draft, lists));
}

enum class Witness : std::uint8_t { non_zero, zero };

/// Half the lists have one item that decides their answer, and the others none. In a benchmark it
/// is among a list's last few, so a kernel that stops early must still read the bytes counted.
Buffer& draw_with_witnesses(Draft& draft, const ReducedLists& lists, Witness witness) {
  constexpr Index last_few = 4;
  Integers numbers = draw_each(draft, lists.extent(), [&](Index /*i*/, Random& random) {
    return witness == Witness::zero ? random.between(1, 100) : 0;
  });
  Random& random = draft.random();
  for (Index list = 0; list < lists.count(); ++list) {
    const Index size = lists.end(list) - lists.begin(list);
    if (size == 0 || random.chance(0.5)) continue;
    const Index back = random.below(draft.sometimes(0.7) ? size : lesser(size, last_few));
    const Index at = (lists.end(list) - 1 - back) * lists.parts;
    if (witness == Witness::zero) {
      std::fill_n(numbers.begin() + at, lists.parts, 0);
    } else {
      numbers[at + random.below(lists.parts)] = random.between(1, 100);
    }
  }
  return draft.input("items", numbers);
}

/// Half the items are zero, so about two of a list decide its answer.
const BestCase early{"early witnesses"};

template <Witness witness>
void find_witness(Draft& draft) {
  const ReducedLists lists = draw_reduced_lists(draft);
  draft.output("answers", lists.count());
  if (draft.variant_has(early.variant)) {
    draw_with_zeros(draft, lists);
    return draft.moves("items", lesser(2 * lists.count() * lists.parts, lists.extent()));
  }
  sometimes_widen_truth(draft, draft.sometimes(0.6) ? draw_with_zeros(draft, lists)
                                                    : draw_with_witnesses(draft, lists, witness));
}

const Generators entered = {
    {"reduce_count_64", count, Work::lists},
    {"reduce_countnonzero", count_non_zero, Work::items},
    {"reduce_countnonzero_complex", count_non_zero, Work::items},
    with_best({"reduce_sum_int64_bool_64", count_non_zero, Work::items}, {equal_lengths}),
    {"reduce_sum_int32_bool_64", count_non_zero, Work::items},
    with_best({"reduce_sum_bool", find_witness<Witness::non_zero>, Work::items}, {early}),
    with_best({"reduce_sum_bool_complex", find_witness<Witness::non_zero>, Work::items}, {early}),
    with_best({"reduce_prod_bool", find_witness<Witness::zero>, Work::items}, {early}),
    with_best({"reduce_prod_bool_complex", find_witness<Witness::zero>, Work::items}, {early}),
};

}  // namespace
}  // namespace serrate::detail::harness
