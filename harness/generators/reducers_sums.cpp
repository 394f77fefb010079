#include <serrate/harness/generators/reducers_draws.hpp>
#include <serrate/harness/tolerances.hpp>

namespace serrate::detail::harness {
namespace {

void sum(Draft& draft) {
  const ReducedLists lists = draw_reduced_lists(draft);
  const Buffer& items = draw_items(draft, "items", lists.extent(), draw_kind(draft, Items::terms));
  draft.output("sums", lists.count() * lists.parts);
  draft.tolerate("sums", lists.count() * lists.parts, [&](Index slot) {
    const Index list = slot / lists.parts;
    const auto term = [&](Index i) { return items.real(i * lists.parts + slot % lists.parts); };
    return sum_tolerance(draft.type("sums"), lists.begin(list), lists.end(list), term);
  });
}

const Generators entered = {
    with_best({"reduce_sum", sum, Work::items}, {equal_lengths}),
    {"reduce_sum_complex", sum, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
