#include <algorithm>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

using Flags = std::vector<std::int8_t>;

/// Flags of every edge size and of `largest`, with none, a few, half and all of them set.
std::vector<Flags> flag_patterns(Index largest) {
  std::vector<Flags> patterns;
  const auto add = [&](Index size, Index percent) {
    Flags& flags = patterns.emplace_back();
    for (const Index draw : random_values(size, 0, 99, size)) {
      flags.push_back(static_cast<std::int8_t>(draw < percent ? -1 - draw : 0));
    }
  };
  for (const Index size : edge_sizes()) {
    for (const Index percent : {0, 2, 50, 100}) add(size, percent);
  }
  add(largest, 50);
  return patterns;
}

/// Checks what `describe_flags` or `describe_words` has stored.
void test_description(const Flags& flags, const Buffer<Index>& before,
                      const Buffer<Index>& is_kept) {
  Indices expected = {0};
  for (const std::int8_t flag : flags) expected.push_back(flag != 0 ? 1 : 0);
  expected.push_back(0);
  ASSERT_TRUE(holds(before, offsets_of(expected)));
  expected.push_back(0);
  ASSERT_TRUE(holds(is_kept, expected));
}

TEST_P(Primitives, SelectGivesItsExample) {
  const auto carry = filled(2, untouched);
  const auto next = filled(3, untouched);
  EXPECT_TRUE(succeeded(run(PROBE(project_index), carry, next, buffer({4, -1, 7}))));
  EXPECT_TRUE(holds(carry, {4, 7}));
  EXPECT_TRUE(holds(next, {0, -1, 1}));
}

TEST_P(Primitives, SelectAsksOnceForEachFlagAndCountsBeforeEveryPosition) {
  int shift = 0;
  for (const Flags& flags : flag_patterns(huge(2'000'001))) {
    shift = (shift + 1) % (vector_bytes + 1);
    const Index size = std::ssize(flags);
    const auto before = filled(size + 3, untouched);
    const auto is_kept = filled(size + 3, untouched);
    const auto visits = filled(size);
    ASSERT_TRUE(
        succeeded(run(PROBE(describe_flags), before, is_kept, visits, buffer(flags, shift))));
    ASSERT_NO_FATAL_FAILURE(test_description(flags, before, is_kept));
    ASSERT_TRUE(holds(visits, Indices(size, 1)));
  }
}

TEST_P(Primitives, SelectByWordsCountsBeforeEveryPosition) {
  for (const Index size : sizes_up_to(large(300'001))) {
    const Flags flags = converted<std::int8_t>(random_values(size, 0, 1, size));
    std::vector<std::uint64_t> words(size / 64 + 1);
    for (Index i = 0; i < size; ++i) {
      words[i / 64] |= static_cast<std::uint64_t>(flags[i]) << (i % 64);
    }
    const auto before = filled(size + 3, untouched);
    const auto is_kept = filled(size + 3, untouched);
    ASSERT_TRUE(succeeded(run(PROBE(describe_words), before, is_kept, buffer(words), size)));
    ASSERT_NO_FATAL_FAILURE(test_description(flags, before, is_kept));
  }
}

TEST_P(Primitives, SelectEmitsEachKeptItemOnce) {
  for (const Flags& flags : flag_patterns(huge(9'000'001))) {
    Indices expected;
    for (Index i = 0; i < std::ssize(flags); ++i) {
      if (flags[i] != 0) expected.push_back(i + 1);
    }
    const auto positions = filled(std::ssize(expected));
    const auto total = filled(1, -1);
    ASSERT_TRUE(succeeded(run(PROBE(emit_flags), positions, total, buffer(flags))));
    ASSERT_TRUE(holds(positions, expected)) << flags.size() << " flags";
    ASSERT_TRUE(holds(total, {std::ssize(expected)}));
  }
}

TEST_P(Primitives, SelectStoresSlotsWithinOneListOnly) {
  const Index size = 5000;
  const Indices flags = random_values(size, 0, 1);
  const Indices before = offsets_of(flags);
  const auto in = buffer(converted<std::int8_t>(flags));
  on_both_routes(*this, [&](int shift) {
    for (const Indices& only :
         {Indices{}, {0, size}, {3, 60}, {64, 128}, {63, 70, 4097}, {-5, 9000}, {7, 7}, {90, 2}}) {
      std::vector<std::int32_t> expected(size + 1, untouched);
      for (Index i = 0; i < size; ++i) {
        const bool is_wanted = only.empty() || (only.front() <= i && i < only.back());
        if (is_wanted) expected[i] = flags[i] != 0 ? before[i] : -1;
      }
      const auto slots = filled<std::int32_t>(size + 1, untouched, shift);
      ASSERT_TRUE(succeeded(run(PROBE(slots_of_flags), slots, in, buffer(only))));
      ASSERT_TRUE(holds(slots, expected)) << testing::PrintToString(only);
    }
  });
  const auto too_short = filled<std::int32_t>(size - 1);
  EXPECT_TRUE(faulted(run(PROBE(slots_of_flags), too_short, in, filled(0))));
  EXPECT_TRUE(faulted(run(PROBE(slots_of_flags), too_short, in, buffer({9, size}))));
  EXPECT_TRUE(succeeded(run(PROBE(slots_of_flags), too_short, in, buffer({9, size - 1}))));
}

void test_odd(Rig& rig, const Indices& values, int shift) {
  Indices odd;
  Indices positions;
  Indices slots;
  for (Index i = 0; i < std::ssize(values); ++i) {
    slots.push_back(values[i] % 2 != 0 ? std::ssize(odd) : -1);
    if (values[i] % 2 == 0) continue;
    odd.push_back(values[i]);
    positions.push_back(i);
  }
  const auto in = rig.buffer(values);
  for (const bool in_steps : {false, true}) {
    const auto odd_out = rig.filled(std::ssize(odd) + 1, untouched, shift);
    const auto positions_out = rig.filled(std::ssize(odd), untouched);
    const auto slots_out = rig.filled(std::ssize(values), untouched, shift);
    ASSERT_TRUE(
        succeeded(rig.run(PROBE(checked_odd), odd_out, positions_out, slots_out, in, in_steps)));
    ASSERT_TRUE(holds(odd_out, with_spare(odd)));
    ASSERT_TRUE(holds(positions_out, positions));
    ASSERT_TRUE(holds(slots_out, slots));
    if (odd.empty()) continue;
    const auto too_short = rig.filled(std::ssize(odd) - 1);
    ASSERT_TRUE(faulted(rig.run(PROBE(checked_odd), odd_out, too_short, slots_out, in, in_steps)));
  }
}

TEST_P(Primitives, SelectStoresManyFewOrAll) {
  on_both_routes(*this, [&](int shift) {
    for (const Index size : edge_sizes()) {
      ASSERT_NO_FATAL_FAILURE(test_odd(*this, random_values(size, 0, 999), shift));
    }
    Indices few = random_values(40'000, 0, 99);
    for (Index& value : few) value = value == 0 ? 1 : 2;
    ASSERT_NO_FATAL_FAILURE(test_odd(*this, few, shift));
    ASSERT_NO_FATAL_FAILURE(test_odd(*this, Indices(5000, 1), shift));
  });
}

TEST_P(Primitives, CheckedSelectFindsOneFailureAnywhere) {
  for (const Index at : edge_sizes()) {
    Indices values = random_values(at + 1 + at % 300, 0, 999);
    values[at] = -8;
    const Index size = std::ssize(values);
    for (const bool in_steps : {false, true}) {
      const Status status = run(PROBE(checked_odd), filled(size), filled(size), filled(size),
                                buffer(values), in_steps);
      ASSERT_TRUE(failed(status, negative, at, -8));
    }
  }
}

void test_ranks(Rig& rig, const Indices& offsets, const Flags& flags, int shift) {
  Indices expected;
  Indices expected_offsets = {0};
  for (std::size_t list = 0; list + 1 < offsets.size(); ++list) {
    for (Index at = offsets[list]; at < offsets[list + 1]; ++at) {
      if (flags[at] != 0) expected.push_back(at - offsets[list]);
    }
    expected_offsets.push_back(std::ssize(expected));
  }
  const Index count = std::ssize(expected);
  const auto ranks = rig.filled(count + 1, untouched, shift);
  const auto kept_offsets = rig.filled(std::ssize(offsets) + 1, untouched);
  ASSERT_TRUE(succeeded(rig.run(PROBE(ranks_of_flags), ranks, kept_offsets,
                                rig.buffer(flags, shift), rig.buffer(offsets), count)));
  ASSERT_TRUE(holds(ranks, with_spare(expected)));
  ASSERT_TRUE(holds(kept_offsets, with_spare(expected_offsets)));
}

TEST_P(Primitives, SelectRanksGivesItsExample) {
  const auto ranks = filled(3, untouched);
  const auto kept_offsets = filled(3, untouched);
  EXPECT_TRUE(succeeded(run(PROBE(ranks_of_flags), ranks, kept_offsets,
                            buffer<std::int8_t>({1, 0, 1, 1}), buffer({0, 2, 4}), Index{3})));
  EXPECT_TRUE(holds(ranks, {0, 0, 1}));
  EXPECT_TRUE(holds(kept_offsets, {0, 1, 3}));
}

TEST_P(Primitives, SelectRanksTakesEveryShape) {
  int shift = 0;
  for (const Shape& shape : shapes(large(100'000))) {
    shift = (shift + 1) % vector_bytes;
    const Flags flags =
        converted<std::int8_t>(random_values(shape.offsets.back() + shift % 2, -1, 1));
    ASSERT_NO_FATAL_FAILURE(test_ranks(*this, shape.offsets, flags, shift)) << shape.name;
  }
}

TEST_P(Primitives, SelectRanksKeepsNoneOrAll) {
  const Indices offsets = offsets_of({3, 0, large(70'000), 1, 17, 0}, 2);
  on_both_routes(*this, [&](int shift) {
    test_ranks(*this, offsets, Flags(offsets.back(), 0), shift);
    test_ranks(*this, offsets, Flags(offsets.back(), 1), shift);
  });
}

TEST_P(Primitives, SelectRanksFailsUnlessItKeepsAsManyAsExpected) {
  for (const Index size : {0, 5, 40'000}) {
    const auto flags = filled<std::int8_t>(size, 1);
    const auto offsets = buffer({0, size / 2, size});
    for (const Index expected : {size - 1, size + 1}) {
      const auto ranks = filled(greater(expected, 0));
      EXPECT_TRUE(failed(run(PROBE(ranks_of_flags), ranks, filled(3), flags, offsets, expected),
                         Error::carry_length_differs));
    }
  }
}

TEST_P(Primitives, SelectWithinListsIntoAWildlyShortOutputFaults) {
  for (const Index size : {5, 40'000}) {
    const auto flags = filled<std::int8_t>(size, 1);
    const auto offsets = buffer({0, size / 2, size});
    EXPECT_TRUE(
        faulted(run(PROBE(ranks_of_flags), filled(size - 1), filled(3), flags, offsets, size)));
    EXPECT_TRUE(faulted(run(PROBE(ranks_of_flags), filled(size), filled(2), flags, offsets, size)));
    EXPECT_TRUE(faulted(run(PROBE(keep_changes), filled(size), filled(2), offsets, false)));
  }
}

TEST_P(Primitives, SelectWithinListsFindsOneDecreaseAnywhere) {
  for (const Index at : edge_sizes()) {
    Indices offsets = offsets_of(Indices(at + 1 + at % 300, 1), 1);
    const Index size = offsets.back();
    offsets[at + 1] = offsets[at] - 1;
    const auto kept_offsets = filled(std::ssize(offsets));
    const auto spoiled = buffer(offsets);
    const auto flags = filled<std::int8_t>(size, 1);
    ASSERT_TRUE(failed(run(PROBE(ranks_of_flags), filled(size), kept_offsets, flags, spoiled, size),
                       Error::offsets_decrease, at));
    ASSERT_TRUE(faulted(run(PROBE(keep_changes), filled(size), kept_offsets, spoiled, false)))
        << at;
  }
}

TEST_P(Primitives, SelectRanksOfWildOffsetsFailsAtTheFirstDecreaseOrFaults) {
  const Index extent = 9000;
  engine().tuning().separate_scratch = true;
  for (const Indices& offsets : wild_offsets(extent)) {
    SCOPED_TRACE(name_of(offsets));
    const auto kept_offsets = filled(std::ssize(offsets));
    const auto flags = filled<std::int8_t>(extent, 1);
    const auto after = std::is_sorted_until(offsets.begin(), offsets.end());
    if (after != offsets.end()) {
      ASSERT_TRUE(failed(
          run(PROBE(ranks_of_flags), filled(extent), kept_offsets, flags, buffer(offsets), extent),
          Error::offsets_decrease, after - offsets.begin() - 1));
    } else {
      // With no flag set the count is right, whichever bytes are read.
      const Status status = run(PROBE(ranks_of_flags), filled(0), kept_offsets,
                                filled<std::int8_t>(extent), buffer(offsets), Index{0});
      ASSERT_TRUE(leaves(offsets, extent) ? faulted(status) : succeeded(status));
    }
  }
}

template <class T>
void test_in_place(Rig& rig, const Indices& offsets, const Indices& values, bool only_rises,
                   int shift) {
  std::vector<T> expected;
  Indices expected_offsets = {0};
  for (std::size_t list = 0; list + 1 < offsets.size(); ++list) {
    for (Index at = offsets[list]; at < offsets[list + 1]; ++at) {
      const Index step = at == offsets[list] ? 1 : values[at] - values[at - 1];
      if (only_rises ? step > 0 : step != 0) expected.push_back(static_cast<T>(values[at]));
    }
    expected_offsets.push_back(std::ssize(expected));
  }
  const auto items = rig.buffer(converted<T>(values), shift);
  const auto kept_offsets = rig.filled(std::ssize(offsets) + 1, untouched);
  ASSERT_TRUE(succeeded(
      rig.run(PROBE(keep_changes), items, kept_offsets, rig.buffer(offsets), only_rises)));
  ASSERT_TRUE(holds(kept_offsets, with_spare(expected_offsets)));
  std::vector<T> front = items.items();
  front.resize(expected.size());
  ASSERT_EQ(front, expected);
}

TEST_P(Primitives, SelectInPlaceGivesItsExample) {
  const auto items = buffer({5, 5, 5, 6});
  const auto kept_offsets = filled(3, untouched);
  EXPECT_TRUE(succeeded(run(PROBE(keep_changes), items, kept_offsets, buffer({0, 2, 4}), false)));
  EXPECT_TRUE(holds(kept_offsets, {0, 1, 3}));
  Indices front = items.items();
  front.pop_back();
  EXPECT_EQ(front, (Indices{5, 5, 6}));
}

TEST_P(Primitives, SelectInPlaceTakesEveryShape) {
  int turn = 0;
  for (const Shape& shape : shapes(large(100'000))) {
    SCOPED_TRACE(shape.name);
    ++turn;
    const Indices values = random_values(shape.offsets.back() + turn % 2, 0, 2);
    const auto test = turn % 4 < 2 ? test_in_place<Index> : test_in_place<std::uint8_t>;
    ASSERT_NO_FATAL_FAILURE(test(*this, shape.offsets, values, turn % 5 < 2, turn % 17));
  }
}

// Where little is dropped, a tile's output overlaps what its neighbours read.
TEST_P(Primitives, SelectInPlaceKeepsOneOrNearlyAllOrAll) {
  const Index size = large(300'000);
  Indices values = positions_below(size);
  for (Index& value : values) value %= 251;
  for (const auto test : {test_in_place<Index>, test_in_place<std::uint8_t>}) {
    test(*this, {0, size}, Indices(size, 4), false, 0);
    test(*this, {0, size}, values, false, 0);
    test(*this, {1, size}, values, false, 3);
    test(*this, {0, size}, values, true, 1);
  }
}

TEST_P(Primitives, SelectInPlaceOfWildOffsetsFaults) {
  const Index extent = 9000;
  const Indices values = random_values(extent, 0, 2);
  engine().tuning().separate_scratch = true;
  for (const Indices& offsets : wild_offsets(extent)) {
    const Status status = run(PROBE(keep_changes), buffer(values), filled(std::ssize(offsets)),
                              buffer(offsets), false);
    const bool is_valid =
        std::is_sorted(offsets.begin(), offsets.end()) && !leaves(offsets, extent);
    ASSERT_TRUE(is_valid ? succeeded(status) : faulted(status)) << name_of(offsets);
  }
}

}  // namespace
}  // namespace serrate::detail::probes
