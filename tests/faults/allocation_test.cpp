// Each allocation of a call, or of making an engine, fails in turn.
#include <new>

#include <serrate/harness/comparison.hpp>
#include <serrate/harness/kokkos/backend.hpp>
#include <serrate/harness/testing/each_kernel.hpp>
#include <serrate/harness/trials.hpp>

#include "allocator.hpp"

namespace serrate::detail::faults {
namespace {

using namespace harness;

/// The allocator does not reach the runtimes of HIP and SYCL.
std::vector<std::string> intercepted_spaces() {
  std::vector<std::string> names = parallel_spaces();
  std::erase(names, "hip");
  std::erase(names, "sycl");
  return names;
}

/// Kokkos does not survive every failure of the small allocations with which it tracks a block.
/// Nor, in a build for a GPU, those inside a launch, where nvcc's lambdas allocate as they are
/// copied: it aborts, or keeps a slot for which later launches wait.
Allocations those_that_may_fail(Space& space, bool warm) {
  const bool fragile = space.engine().is_kokkos() && (!warm || backend::has_gpu());
  return fragile ? Allocations::blocks : Allocations::all;
}

/// A call for which whatever `trial` leaves behind in an engine is wrong.
Call unlike(Trial trial) {
  trial.recipe.size /= 3;
  trial.recipe.shape = Shape::one;
  return trial.call();
}

class Rehearsal {
 public:
  Rehearsal(Space& space, const Trial& trial)
      : space_(space),
        mode_(trial.mode),
        call_(trial.call()),
        expected_(Space("reference").run(call_, mode_)),
        next_(unlike(trial)),
        next_expected_(Space("reference").run(next_, mode_)) {}

  /// Returns how many allocations were failed.
  Index fail_each(bool warm) {
    for (Index number = 0;; ++number) {
      SCOPED_TRACE((warm ? "warm, allocation " : "cold, allocation ") + std::to_string(number));
      if (!fail_one(warm, number) || testing::Test::HasFailure()) return number;
    }
  }

 private:
  bool fail_one(bool warm, Index number) {
    EngineBase& engine = space_.engine();
    StagedCall staged(space_, call_, mode_);
    const auto run = [&] {
      const Status status = call_.specialisation->run(engine, staged.arguments());
      return status.ok() ? engine.wait() : status;
    };
    engine.tuning().separate_scratch = false;
    space_.release_scratch();
    if (warm) {
      EXPECT_TRUE(run().ok());
      staged.restore();
      const Failure failure(Allocations::blocks, 0);
      EXPECT_TRUE(run().ok() && !failure.happened()) << "a warm call allocates scratch";
    }
    staged.restore();
    Status status;
    bool happened = false;
    {
      const Failure failure(those_that_may_fail(space_, warm), number);
      status = run();
      happened = failure.happened();
    }
    // A call succeeds if it only could not grow its scratch for the next.
    if (!happened || status.error != Error::out_of_memory) {
      EXPECT_EQ(difference(call_, expected_, {status, staged.download(), mode_.poison}),
                std::nullopt);
    }
    EXPECT_EQ(difference(next_, next_expected_, space_.run(next_, mode_)), std::nullopt)
        << "next call";
    return happened;
  }

  Space& space_;
  Mode mode_;
  Call call_;
  Result expected_;
  Call next_;
  Result next_expected_;
};

class FailedAllocation : public KernelTest {
 protected:
  static void fail_each(const Trial& trial, bool only_warm_up) {
    SCOPED_TRACE(to_string(trial));
    Space space(GetParam().space);
    EXPECT_TRUE(space.run(trial.call(), trial.mode).status.ok());  // Sets the engine's mode too.
    if (only_warm_up) {
      space.run(unlike(trial), trial.mode);  // It may launch what the other does not.
      return;
    }
    const bool takes_scratch = space.scratch_peak() > 0;
    Rehearsal rehearsal(space, trial);
    EXPECT_GE(rehearsal.fail_each(false), takes_scratch ? 1 : 0);
    rehearsal.fail_each(true);
  }
};

TEST_P(FailedAllocation, LeavesTheEngineUsableAndLeaksNothing) {
  Random random(seed_for(kernel(), 1));
  for (const bool forced : {false, true}) {
    Trial trial = trial_of_size(kernel(), forced ? 300 : 5000, random);
    trial.recipe.shape = forced ? Shape::skewed : Shape::long_lists;
    trial.mode.forced = forced;
    fail_each(trial, true);  // Kokkos and GoogleTest keep what they allocate on first use.
    const Index before = live_allocations();
    fail_each(trial, false);
    if (HasFailure()) return;
    EXPECT_EQ(live_allocations(), before) << to_string(trial);
  }
}

INSTANTIATE_TEST_SUITE_P(, FailedAllocation, testing::ValuesIn(each_kernel(intercepted_spaces())),
                         testing::PrintToStringParamName());

// An engine that has run has room for the records of its pieces, so only a new arena shows this.
TEST(FailedArena, LeaksNoPiece) {
  constexpr Index pieces = 3;
  const Index before = live_allocations();
  Index number = 0;
  for (;; ++number) {
    try {
      Arena arena([](std::size_t bytes) { return ::operator new(bytes); },
                  [](void* piece) { ::operator delete(piece); });
      const Failure failure(Allocations::all, number);
      for (Index k = 0; k < pieces; ++k) arena.take(100, true);
      break;
    } catch (const std::bad_alloc&) {
      ASSERT_EQ(live_allocations(), before) << "allocation " << number;
    }
  }
  EXPECT_GT(number, pieces);
}

TEST(FailedEngine, ThrowsBadAllocAndLeaksNothing) {
  for (const std::string& name : intercepted_spaces()) {
    Space first(name);
    const Allocations counted = those_that_may_fail(first, false);
    const Index before = live_allocations();
    Index number = 0;
    for (;; ++number) {
      try {
        const Failure failure(counted, number);
        const Space space(name);
        break;
      } catch (const std::bad_alloc&) {
        ASSERT_EQ(live_allocations(), before) << name << ", allocation " << number;
      }
    }
    EXPECT_GE(number, 2) << name;
    EXPECT_EQ(live_allocations(), before) << name;
  }
}

}  // namespace
}  // namespace serrate::detail::faults
