#include <serrate/plans/run/stretches.hpp>

#include <algorithm>

#include <serrate/kernels/primitives/common/lists.hpp>

namespace serrate::detail::plans {
namespace {

Stretch of_lists(EngineBase& engine, const Items& offsets, const Stored& stored,
                 const Stretch& lists, const Stretch* whole) {
  if (whole == nullptr && stored.length) return {0, *stored.length, stored.origin};
  if (lists.size == 0) return {0, 0, whole == nullptr ? 0 : whole->origin};
  const Index first = first_item(stored, lists);
  const Index start = read_index(engine, offsets, first);
  const Index stop = read_index(engine, offsets, wrapping_add(first, lists.size));
  const Index origin = whole == nullptr ? start : whole->origin;
  if (stop < start || start < origin)
    throw Failure{{Error::offsets_decrease, none, none, "plans::input"}};
  if (origin < 0 && stop > origin)
    throw Failure{{Error::start_negative, none, none, "plans::input"}};
  return {start - origin, stop - start, origin};
}

Stretch of_selection(EngineBase& engine, const Items& kept, const Stretch& parent) {
  const auto kept_before = [&](Index position) {
    const auto follows = [&](Index slot) { return read_index(engine, kept, slot) >= position; };
    return first_where(kept.size, follows);
  };
  const Index begin = kept_before(parent.begin);
  return {begin, kept_before(parent.begin + parent.size) - begin};
}

}  // namespace

Stretch stretch_of(EngineBase& engine, const Plan& plan, const Step& domain, const Stretch& parent,
                   const Stretch* whole) {
  if (domain.action.op == Op::regular_rows) {
    const Index size = domain.action.numbers[0];
    if (size > 0 && parent.size > none / size) throw std::bad_alloc();
    return {wrapping_multiply(parent.begin, size), parent.size * size,
            wrapping_multiply(parent.origin, size)};
  }
  const Items items = stored_items(plan, domain);
  if (domain.action.op == Op::stored_lists) {
    return of_lists(engine, items, plan.stored[static_cast<std::size_t>(domain.stored)], parent,
                    whole);
  }
  return whole == nullptr ? Stretch{0, items.size} : of_selection(engine, items, parent);
}

std::vector<Stretch> whole_stretches(EngineBase& engine, const Plan& plan) {
  std::vector<Stretch> stretches(plan.steps.size());
  for (int number = 0; number < plan.size(); ++number) {
    const Step& step = plan[number];
    const Op op = step.action.op;
    if (op == Op::root) {
      stretches[number] = {0, plan.rows};
    } else if (op == Op::regular_rows || op == Op::stored_lists || op == Op::stored_selection) {
      stretches[number] = stretch_of(engine, plan, step, stretches[step.domain], nullptr);
    }
  }
  return stretches;
}

}  // namespace serrate::detail::plans
