#include "toy_kernel.hpp"

#include <utility>

#include <serrate/catalog/entry.hpp>
#include <serrate/harness/draws.hpp>
#include <serrate/harness/names.hpp>
#include <serrate/harness/tolerances.hpp>

namespace serrate::detail::harness::toy {
namespace {

Bug bug = Bug::none;
bool upset = false;

template <class Item>
Check reference_sums(Out<Item> sums, In<Item> items, In<Index> offsets, Index lists,
                     InOut<Index> calls) {
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) {
    if (offsets[i + 1] < offsets[i]) return fail(Error::offsets_decrease, i);
    const auto list = items.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    Item sum = 0;
    for (Index rank = 0; rank < list.size(); ++rank) sum += list[rank];
    sums.store(i, sum);
  }
  calls.store(0, wrapping_add(calls[0], 1));
  return pass;
}

template <class Item>
Item parallel_sum(HostEngine& engine, Window<const Item> list) {
  Item sum = 0;
  for (Index k = 0; k < list.size(); ++k) {
    const Index rank = list.size() > exact_fold_limit ? list.size() - 1 - k : k;
    if (bug != Bug::drops_fifth_item || rank != 4) sum += list[rank];
  }
  const bool forced = engine.tuning().tile_limit != none;
  const bool wrong = (bug == Bug::wrong_when_forced && forced) ||
                     (bug == Bug::wrong_at_1025_items && list.size() == 1025);
  return wrong ? Item{1e30F} : sum;
}

bool same_start(const auto& one, const auto& other) {
  return static_cast<const void*>(one.data()) == other.data();
}

/// Whether the bug makes the call after this one fail.
bool upsets(In<Index> offsets, Index lists, InOut<Index> calls) {
  if (bug == Bug::remembers_a_huge_product) {
    return calls.size() > 0 && lists == Index{1} << 32 && calls[0] == lists;
  }
  return bug == Bug::remembers_a_fault && lists > offsets.size();
}

template <class Item>
void parallel_sums(HostEngine& engine, Out<Item> sums, In<Item> items, In<Index> offsets,
                   Index lists, InOut<Index> calls) {
  if (bug == Bug::scratch_from_a_length) engine.scratch<Index>(lesser(lists, Index{1} << 24));
  if (bug == Bug::hides_short_input) lists = lesser(lists, offsets.size() - 1);
  if (std::exchange(upset, upsets(offsets, lists, calls))) engine.fault().raise();
  if (bug == Bug::fails_on_shared_inputs && offsets.size() > 0 && same_start(offsets, items)) {
    engine.fault().raise();
  }
  if (bug == Bug::forgets_a_deferred_failure) static_cast<void>(engine.wait());
  lists = lists_within(lists, offsets);
  if (bug == Bug::checks_only_what_it_stores) lists = within(lists, sums);
  for (Index k = 0; k < lists; ++k) {
    const Index i = bug == Bug::reports_last_error ? lists - 1 - k : k;
    if (offsets[i + 1] < offsets[i]) return engine.fail(Error::offsets_decrease, i);
    const auto list = items.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    if (bug == Bug::skips_empty_lists && list.size() == 0) continue;
    if (bug != Bug::hides_short_output || sums.has(i)) sums.store(i, parallel_sum(engine, list));
  }
  calls.store(0, wrapping_add(calls[0], 1));
  if (bug == Bug::writes_spare_slot && sums.has(lists)) sums.store(lists, 0);
  if (bug == Bug::writes_past_its_buffer && sums.size() > 0) sums.data()[sums.size()] = 0;
  if (bug == Bug::writes_to_its_input && lists > 0) const_cast<Index*>(offsets.data())[0] = -1;
}

template <class Item>
Specialisation specialisation() {
  using Reference = decltype([](auto... all) { return reference_sums(all...); });
  using Parallel = decltype([](auto& engine, auto... all) {
    if constexpr (std::is_same_v<decltype(engine), HostEngine&>) parallel_sums(engine, all...);
  });
  return catalog::specialise("toy::sums", Reference(), Parallel(), &parallel_sums<Item>);
}

void write(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const Index lists = count_of(offsets) - 1;
  const Buffer& items = draw_items(draft, "items", offsets.back(), Items::terms);
  if (bug != Bug::generator_plants_nothing && bug != Bug::generator_makes_short_buffers) {
    for (const Index i : draw_faults(draft, lists)) offsets[i + 1] = offsets[i] - 1;
  }
  if (bug == Bug::generator_plants_always && lists > 0) offsets[1] = offsets[0] - 1;
  const bool too_short = bug == Bug::generator_makes_short_buffers && draft.recipe().faults > 0;
  draft.output("sums", too_short ? 0 : lists);
  draft.input("offsets", offsets);
  draft.scalar("lists", lists);
  draft.input("calls", Integers{41});
  draft.tolerate("sums", draft.recipe().faults == 0 ? lists : 0, [&](Index i) {
    return sum_tolerance(items.type(), greater(offsets[i], 0), offsets[i + 1],
                         [&](Index position) { return items.real(position); });
  });
  if (draft.recipe().faults > 0) draft.unchecked("sums");
}

const catalog::Family family("toy", {{"toy_sums",
                                      {specialisation<float>(), specialisation<double>()},
                                      "sums items offsets lists calls",
                                      {Error::offsets_decrease}}});

const Generators entered = {{"toy_sums", write, Work::items, carry_orders}};

}  // namespace

WithBug::WithBug(Bug chosen) { bug = chosen; }
WithBug::~WithBug() {
  bug = Bug::none;
  upset = false;
}

const Kernel& kernel() { return kernel_named("toy_sums"); }

}  // namespace serrate::detail::harness::toy
