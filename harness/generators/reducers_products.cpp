#include <cmath>

#include <serrate/harness/generators/reducers_draws.hpp>
#include <serrate/harness/tolerances.hpp>

namespace serrate::detail::harness {
namespace {

/// Scales factors near 1 by powers of two that cancel over each list, so its product and tolerance
/// stay. The running product swings widely but stays normal; one in another order overflows.
void swing(Buffer& items, const ReducedLists& lists, Random& random) {
  const Index reach = items.type() == Type::float32 ? 50 : 850;
  for (Index list = 0; list < lists.count(); ++list) {
    Index level = 0;
    for (Index i = lists.begin(list); i < lists.end(list); ++i) {
      const Index next = i + 1 == lists.end(list) ? 0 : random.between(0, reach);
      for (Index at = i * lists.parts; at < (i + 1) * lists.parts; ++at) {
        items.set_real(at, std::ldexp(items.real(at), static_cast<int>(next - level)));
      }
      level = next;
    }
  }
}

void product(Draft& draft) {
  const bool swings = catalog::is_floating(draft.type("items")) && draft.sometimes(0.5);
  const ReducedLists lists = draw_reduced_lists(draft, /*ordered=*/swings);
  const bool complex = lists.parts == 2;
  const Items factors = complex ? Items::complex_factors : Items::factors;
  Buffer& items =
      draw_items(draft, "items", lists.extent(), swings ? factors : draw_kind(draft, factors));
  draft.output("products", lists.count() * lists.parts);
  draft.tolerate("products", lists.count() * lists.parts, [&](Index slot) {
    const Index list = slot / lists.parts;
    const auto tolerance = complex ? complex_product_tolerance : product_tolerance;
    return tolerance(items, lists.begin(list), lists.end(list));
  });
  if (swings) swing(items, lists, draft.random());
}

const Generators entered = {
    {"reduce_prod", product, Work::items},
    {"reduce_prod_complex", product, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
