// What holds for every primitive: which failure is reported and when, labels, fences and scratch.
#include <initializer_list>

#include <serrate/kernels/primitives/segmented_sort.hpp>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

/// Buffers for one call of each primitive, large enough for all their phases.
class Tour {
 public:
  Tour(Rig& rig, const Indices& offsets)
      : rig_(rig),
        lists_(std::ssize(offsets) - 1),
        items_(offsets.back()),
        offsets_(rig.buffer(offsets)),
        values_(rig.buffer(random_values(offsets.back(), 0, 999))),
        flags_(rig.filled<std::int8_t>(offsets.back(), 1)),
        out_(rig.filled(offsets.back() + 1)),
        other_(rig.filled(offsets.back() + 1)),
        slots_(rig.filled(offsets.back())),
        digests_(rig.filled(lists_)),
        counts_(rig.filled<std::uint32_t>(2)),
        ranks_(rig.filled<std::uint32_t>(offsets.back())) {}

  void run() {
    run_without_blocking();
    expect_success({rig_.run(PROBE(emit_flags), out_, other_, flags_),
                    rig_.run(PROBE(segmented_argsort), offsets_, lists_, values_, true, out_)});
  }

  void run_without_blocking() {
    expect_success({
        rig_.run(PROBE(checked_copy), out_, values_),
        rig_.run(PROBE(map_grid), out_, values_, Index{1}),
        rig_.run(PROBE(mark_pieces), out_, items_, Index{16}),
        rig_.run(PROBE(summarize), out_, other_, values_),
        rig_.run(PROBE(scan_flags), out_, flags_),
        rig_.run(PROBE(checked_sums), out_, values_),
        rig_.run(PROBE(checked_odd), out_, other_, slots_, values_, false),
        rig_.run(PROBE(ranks_of_flags), out_, other_, flags_, offsets_, items_),
        rig_.run(PROBE(keep_changes), out_, other_, offsets_, false),
        rig_.run(PROBE(visit_places), out_, other_, offsets_),
        rig_.run(PROBE(fill_positions), out_, offsets_),
        rig_.run(PROBE(digest_lists), digests_, values_, offsets_),
        rig_.run(PROBE(partition_keys), counts_, ranks_, flags_),
    });
  }

 private:
  static void expect_success(std::initializer_list<Status> statuses) {
    for (const Status& status : statuses) EXPECT_TRUE(succeeded(status));
  }

  Rig& rig_;
  Index lists_;
  Index items_;
  Buffer<Index> offsets_;
  Buffer<Index> values_;
  Buffer<std::int8_t> flags_;
  Buffer<Index> out_;
  Buffer<Index> other_;
  Buffer<Index> slots_;
  Buffer<Index> digests_;
  Buffer<std::uint32_t> counts_;
  Buffer<std::uint32_t> ranks_;
};

Indices tour_offsets() { return offsets_of({3, 0, 40, 500, 3000, 70'000, 1}); }

TEST_P(Primitives, TheLowestFailureWinsAmongMillions) {
  const Index size = huge(4'000'000);
  const auto out = filled(size + 1);
  const auto positions = filled(size);
  for (const Index first : {Index{0}, size / 3}) {
    Indices values(size, 1);
    for (Index i = first; i < size; ++i) values[i] = -1 - i;
    const auto in = buffer(values);
    EXPECT_TRUE(failed(run(PROBE(checked_copy), out, in), negative, first, -1 - first));
    EXPECT_TRUE(failed(run(PROBE(report_each), in), negative, first, -1 - first));
    EXPECT_TRUE(failed(run(PROBE(checked_sums), out, in), negative, first, -1 - first));
    EXPECT_TRUE(failed(run(PROBE(checked_total), out, in), negative, first, -1 - first));
    EXPECT_TRUE(failed(run(PROBE(check_grid), in, Index{7}), negative, first,
                       packed(first / 7, first % 7)));
    EXPECT_TRUE(failed(run(PROBE(checked_odd), out, positions, out, in, false), negative, first,
                       -1 - first));
  }
}

TEST_P(Primitives, TheFirstStageToFailWins) {
  const auto good = buffer({1, 2, 3});
  const auto late = buffer({1, 2, -3});
  const auto early = buffer({-1, 2, 3});
  EXPECT_TRUE(failed(run(PROBE(check_in_stages), late, false, early), negative, 2, -3));
  EXPECT_TRUE(failed(run(PROBE(check_in_stages), late, true, early), negative, 2, -3));
  EXPECT_TRUE(failed(run(PROBE(check_in_stages), good, true, early), Error::not_regular));
  EXPECT_TRUE(failed(run(PROBE(check_in_stages), good, false, early), negative, 0, -1));
  EXPECT_TRUE(succeeded(run(PROBE(check_in_stages), good, false, good)));
}

TEST_P(Primitives, AnErrorInTheContractWinsOverAShortBuffer) {
  EXPECT_TRUE(failed(run(PROBE(checked_copy), filled(1), buffer({1, 2, -3})), negative, 2, -3));
  EXPECT_TRUE(faulted(run(PROBE(checked_copy), filled(1), buffer({1, 2, 3}))));
  EXPECT_TRUE(succeeded(run(PROBE(checked_copy), filled(3), buffer({1, 2, 3}))));
}

TEST_P(Primitives, DeferredCallsReturnTheFirstFailureAndNameItsKernel) {
  const auto out = filled(4);
  const auto good = buffer({1, 2, 3});
  const auto late = buffer({1, 2, -3});
  const auto early = buffer({-1, 2, 3});
  engine().set_deferred(true);
  // An engine holds 1024 pending calls.
  for (const Index before : {0, 1, 1022, 1023, 1024, 2500}) {
    for (Index k = 0; k < before; ++k) ASSERT_TRUE(succeeded(run(PROBE(checked_copy), out, good)));
    ASSERT_TRUE(succeeded(run(PROBE(checked_sums), out, late)));
    for (Index k = 0; k < 1100; ++k) ASSERT_TRUE(succeeded(run(PROBE(checked_copy), out, early)));
    const Status status = engine().wait();
    EXPECT_TRUE(failed(status, negative, 2, -3)) << "after " << before << " calls";
    EXPECT_STREQ(status.kernel, "checked_sums");
    EXPECT_TRUE(succeeded(engine().wait()));
  }
}

TEST_P(Primitives, ADeferredFaultWinsOverTheErrorOfALaterCall) {
  const auto out = filled(2);
  const auto bad = buffer({-1});
  engine().set_deferred(true);
  ASSERT_TRUE(succeeded(run(PROBE(run_once), out)));
  ASSERT_TRUE(succeeded(run(PROBE(map_each), out, Index{3})));
  ASSERT_TRUE(succeeded(run(PROBE(report_each), bad)));
  const Status status = engine().wait();
  EXPECT_TRUE(faulted(status));
  EXPECT_STREQ(status.kernel, "map_each");
}

TEST_P(Primitives, ScratchThatCannotBeHadIsAnErrorAndTheEngineGoesOn) {
  const auto ask = [this] { engine().scratch<Index>(Index{1} << 60); };
  EXPECT_TRUE(failed(engine().call("ask", ask), Error::out_of_memory));
  Tour(*this, tour_offsets()).run();
}

TEST_P(Primitives, AWarmEngineAllocatesNothing) {
  Tour tour(*this, tour_offsets());
  const auto allocations = [&] {
    const Index before = aligned_allocations();
    start_recording();
    tour.run();
    return stop_recording().allocations + aligned_allocations() - before;
  };
  EXPECT_GT(allocations(), 0);
  EXPECT_EQ(allocations(), 0);
  engine().arena().release();
  EXPECT_GT(allocations(), 0);
}

TEST_P(Primitives, EveryLaunchIsLabelled) {
  Tour tour(*this, tour_offsets());
  tour.run();
  start_recording();
  tour.run();
  const Activity activity = stop_recording();
  const bool has_threads =
      GetParam().workers == Workers::kokkos_threads && kokkos_threads()->count() > 1;
  const bool launches = engine().is_kokkos() || has_threads;
  EXPECT_EQ(!activity.launches.empty(), launches);
  for (const std::string& label : activity.launches) {
    ASSERT_TRUE(label.starts_with("serrate::")) << label;
  }
}

TEST_P(Primitives, DeferredCallsDoNotWaitForADevice) {
  Tour tour(*this, tour_offsets());
  tour.run();
  engine().set_deferred(true);
  start_recording();
  tour.run_without_blocking();
  std::vector<std::string> fences = stop_recording().fences;
  EXPECT_TRUE(succeeded(engine().wait()));
  // Kokkos has fences of its own, and the host waits for its threads after a launch or a call.
  std::erase_if(fences, [&](const std::string& label) {
    const bool joins_threads = label == "serrate::wait" || label.find('/') != std::string::npos;
    return !label.starts_with("serrate::") || (joins_threads && !on_device());
  });
  EXPECT_EQ(fences, std::vector<std::string>());
}

}  // namespace
}  // namespace serrate::detail::probes
