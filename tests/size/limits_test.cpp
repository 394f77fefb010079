// Offsets near the end of their type, lists that are nearly all empty, and results too large.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <new>

#include "large_call.hpp"

namespace serrate::detail::size {
namespace {

using harness::Memory;

constexpr Index top_bit = Index{1} << 31;

/// A memory checker cannot run under a cap, and only a run at full size has the GPU to itself.
bool can_cap(const harness::Space& space, Index n) {
  return !space.exact_buffers() && (!space.on_gpu() || n > top_bit);
}

/// Leaves a space some 32 MiB of free memory, for as long as the result is held.
std::shared_ptr<void> cap_memory(harness::Space& space) {
  constexpr std::size_t spare = std::size_t{1} << 25;
  if (space.on_gpu()) {
    const auto blocks = std::make_shared<std::vector<Memory::Block>>();
    const Memory::Block left = space.memory().allocate(spare);
    for (std::size_t bytes = std::size_t{1} << 36; bytes >= spare;) {
      try {
        blocks->push_back(space.memory().allocate(bytes));
      } catch (const std::bad_alloc&) {
        bytes /= 2;
      }
    }
    return blocks;
  }
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit capped{pages * getpagesize() + spare, before.rlim_max};
  EXPECT_EQ(setrlimit(RLIMIT_AS, &capped), 0);
  return {nullptr, [before](void* /*nothing*/) { setrlimit(RLIMIT_AS, &before); }};
}

TEST_P(Large, Uint32PositionsAboveTheTopBit) {
  const Index first = top_bit - 700;
  const Items starts(1000, ramp(7, first));
  const Items stops(1000, ramp(7, first + 7));
  expect("ListArray_broadcast_tooffsets", "uint32",
         {Items(7000, ramp(1, first)), Items(1001, ramp(7)), 1001, starts, stops, 2 * top_bit});
  expect("ListArray_getitem_next_at", "uint32",
         {just({2 * top_bit - 2}), just({1}), just({2 * top_bit - 1}), 1, -1});
}

TEST_P(Large, Uint32OffsetsIntoContent) {
  const Index items = lesser(n, (2 * top_bit - 1) / period * period);
  const Items bytes(items, [](Index i) { return i % 105; });
  const Items offsets(items / 105 + 1, ramp(105));
  expect("NumpyArray_pad_zero_to_length", "uint32", {bytes, offsets, offsets.count(), 105, bytes});
  expect("ListArray_localindex", "uint32", {bytes, offsets, offsets.count() - 1});
}

// Only the first list and the last have items, three each.
TEST_P(Large, AHundredMillionEmptyLists) {
  const Index lists = lesser(n, Index{100'000'000});
  const Items offsets = just({0}).then(lists, all(3)).then(lists + 1, all(6));
  const Items items = just({3, 1, 2, 6, 5, 4});
  expect("ListArray_localindex", "", {just({0, 1, 2, 0, 1, 2}), offsets, lists});
  expect("ListOffsetArray_reduce_local_nextparents_64", "",
         {Items(3, all(0)).then(6, all(lists - 1)), offsets, lists, 6});
  expect("reduce_sum", "",
         {just({6}).then(lists - 1, all(0)).then(lists, all(15)), items, offsets, lists});
  expect("sort", "", {Items(6, ramp(1, 1)), items, 6, offsets, lists + 1, true, true});
  expect("ListOffsetArray_getitem_boolmask", "",
         {offsets, just({0, 1, 2, 0, 1, 2}), items, offsets, lists, 6});
}

TEST_P(Large, AResultTooLargeIsAnErrorUnderAMemoryCap) {
  if (!can_cap(space, n)) GTEST_SKIP() << "memory cannot be capped in this run";
  around_call = [this] { return cap_memory(space); };
  const Index huge = Index{1} << 40;
  const Items small(100, all(0));
  expect("ListArray_combinations_length", "",
         {just({0}), small, 3, false, just({0, 0}), just({5, huge}), 2},
         {Error::combinations_overflow, 1});
  const Status too_short{Error::out_of_bounds};
  expect("ListArray_combinations", "",
         {{small, small}, just({0, 0}), Items(), 2, false, just({0}), just({top_bit}), 1},
         too_short);
  expect("RegularArray_combinations_64", "",
         {{small, small}, just({0, 0}), Items(), 2, false, huge, huge}, too_short);
  expect("ListOffsetArray_rpad_axis1", "", {small, just({0, 1, 2}), 2, huge}, too_short);
  expect("RegularArray_localindex", "", {small, huge, huge}, too_short);
  const Status too_wide{Error::offset_overflow};
  expect("ListOffsetArray_rpad_length_axis1", "uint32", {small, just({0, 1, 2}), 2, top_bit, small},
         too_wide);
  expect("ListArray_getitem_next_range", "uint32",
         {small, small, just({0, 0}), just({top_bit, top_bit}), 2, none, none, 1}, too_wide);
}

TEST_P(Large, IndicesBeyondInt32AreAnError) {
  if (n <= top_bit) GTEST_SKIP() << "that takes more than 2^31 items";
  const Index count = top_bit + period;
  const Items zeros(count, all(0));
  const Status too_wide{Error::offset_overflow};
  expect("IndexedArray_getitem_nextcarry_outindex", ":int32", {zeros, zeros, zeros, count, 1},
         too_wide);
  expect("ListOffsetArray_reduce_local_nextparents_64", ":int32",
         {just({0}), zeros.then(count + 1, all(1)), count, 1}, too_wide);
  expect("UnionArray_regular_index", ":int32", {zeros, just({0}), 1, zeros, count}, too_wide);
  expect("UnionArray_nestedfill_tags_index", ":int32",
         {zeros, zeros, {just({0}), just({count})}, 1, just({count}), 1}, too_wide);
}

TEST_P(Large, ScratchBeyondAMemoryCapIsAnErrorAndTheNextCallWorks) {
  if (!can_cap(space, n)) GTEST_SKIP() << "memory cannot be capped in this run";
  const Index count = Index{1} << 25;
  const std::vector<Given> given = {
      Items(count, all(0)), Items(count, all(0)), count, just({0, count}), 2, true, true};
  const std::vector<Given> few = {just({1, 2, 3}), just({3, 1, 2}), 3, just({0, 3}), 2, true, true};
  expect("sort", "", few);  // A GPU loads code when it is first used, which takes memory too.
  around_call = [this] { return cap_memory(space); };
  expect("sort", "", given, {Error::out_of_memory});
  expect("sort", "", few);
}

}  // namespace
}  // namespace serrate::detail::size
