#include <cmath>

#include <serrate/harness/generators/reducers_draws.hpp>
#include <serrate/harness/tolerances.hpp>

namespace serrate::detail::harness {
namespace {

/// Sets "items" and "sums", for a kernel that adds up `term(item, list)`.
void sum_terms(Draft& draft, const ReducedLists& lists,
               const std::function<double(double, Index)>& term, double library_ulps = 0) {
  Buffer& items = draw_items(draft, "items", lists.extent(), draw_kind(draft, Items::terms));
  draft.output("sums", lists.count());
  draft.tolerate("sums", lists.count(), [&](Index list) {
    const auto term_at = [&](Index i) { return term(items.real(i), list); };
    return sum_tolerance(Type::float64, lists.begin(list), lists.end(list), term_at, library_ulps);
  });
  sometimes_widen_truth(draft, items);
}

void squares(Draft& draft) {
  sum_terms(draft, draw_reduced_lists(draft),
            [](double item, Index /*list*/) { return item * item; });
}

void centered_squares(Draft& draft) {
  const ReducedLists lists = draw_reduced_lists(draft);
  const Buffer& means = draw_items(draft, "means", lists.count(), Items::terms);
  sum_terms(draft, lists, [&](double item, Index list) {
    const double deviation = item - means.real(list);
    return deviation * deviation;
  });
}

/// Rounded as the contract says, since a tolerance depends on whether the terms are whole.
double power(double base, Index exponent) {
  if (exponent < 0) return std::pow(base, static_cast<double>(exponent));
  double product = 1;
  for (; exponent != 0; exponent /= 2, base *= base) {
    if (exponent % 2 != 0) product *= base;
  }
  return product;
}

void powers(Draft& draft) {
  constexpr double pow_ulps = 8;
  Index exponent = draft.vary(3, -3, 9);
  if (draft.sometimes(0.1)) exponent = draft.random().between(-70, 70);
  if (draft.sometimes(0.05)) exponent = draw_extreme(draft.random());
  draft.scalar("exponent", exponent);
  const auto term = [&](double item, Index /*list*/) { return power(item, exponent); };
  sum_terms(draft, draw_reduced_lists(draft), term, exponent < 0 ? pow_ulps : 0);
}

const Generators entered = {
    {"reduce_sumofsquares", squares, Work::items},
    {"reduce_centered_sumofsquares", centered_squares, Work::items},
    {"reduce_sumofpowers", powers, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
