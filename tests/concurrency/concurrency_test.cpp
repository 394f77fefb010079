// What a caller with threads or streams of its own relies on.
#include <algorithm>
#include <future>
#include <latch>
#include <list>

#include <serrate/harness/comparison.hpp>
#include <serrate/harness/kokkos/backend.hpp>
#include <serrate/harness/testing/each_kernel.hpp>
#include <serrate/harness/testing/setting.hpp>
#include <serrate/harness/trials.hpp>

namespace serrate::detail::harness {
namespace {

/// Runs all kernels in turn, some with planted faults. Returns the first problem, if any.
std::string call_all(Space& space, std::uint64_t seed, Index rounds) {
  Space reference("reference");
  Random random(seed);
  for (Index round = 0; round < rounds; ++round) {
    for (const Kernel& kernel : catalog::kernels()) {
      Trial trial = trial_of_size(kernel, random.below(random.pick({100, 1000, 10'000})), random);
      trial.mode.forced = trial.recipe.size < 1000;
      trial.recipe.faults = kernel.errors.empty() ? 0 : random.pick({0, 0, 2});
      const Call call = trial.call();
      const auto problem =
          difference(call, reference.run(call, trial.mode), space.run(call, trial.mode));
      if (problem) return kernel.name + ": " + *problem + " (" + to_string(trial) + ")";
    }
  }
  return "";
}

class EightCallers : public testing::TestWithParam<std::string> {};

// They start together, so that each kernel's first launch is raced for too.
TEST_P(EightCallers, EachGetTheirOwnResults) {
  constexpr int callers = 8;
  const auto rounds = setting<Index>("SERRATE_ROUNDS", 2);
  std::list<Space> spaces;
  for (int k = 0; k < callers; ++k) {
    spaces.emplace_back(GetParam(), SpaceOptions{.own_instance = true});
  }
  std::latch start(callers);
  std::vector<std::future<std::string>> problems;
  for (Space& space : spaces) {
    problems.push_back(std::async(std::launch::async, [&, seed = problems.size()] {
      start.arrive_and_wait();
      return call_all(space, seed, rounds);
    }));
  }
  for (std::future<std::string>& problem : problems) EXPECT_EQ(problem.get(), "");
}

INSTANTIATE_TEST_SUITE_P(, EightCallers, testing::ValuesIn(parallel_spaces()),
                         [](const auto& space) { return space.param; });

/// Spaces with host engines all round alike, so "serial" stands for them.
std::vector<Subject> floating_reducers() {
  std::vector<std::string> spaces = parallel_spaces();
  std::erase(spaces, backend::threaded_space_name());
  std::vector<Subject> all = each_kernel(spaces);
  std::erase_if(all, [](const Subject& subject) {
    return !subject.kernel->family.starts_with("reducers") ||
           std::ranges::none_of(subject.kernel->specialisations, [](const Specialisation& types) {
             return catalog::is_floating(types.parameters.front().type);
           });
  });
  return all;
}

using FloatingBits = KernelTest;

TEST_P(FloatingBits, DependOnNeitherThreadsNorModeNorRun) {
  std::list<Space> spaces;
  Space& first = spaces.emplace_back(GetParam().space);
  if (!first.is_device() && !backend::threaded_space_name().empty()) {
    for (const int threads : {2, 16}) {
      const Space& space =
          spaces.emplace_back(backend::threaded_space_name(), SpaceOptions{.threads = threads});
      ASSERT_EQ(space.threads(), threads) << "set OMP_NUM_THREADS=16";
    }
  }
  Random random(seed_for(kernel(), 1));
  for (const Specialisation& types : kernel().specialisations) {
    if (!catalog::is_floating(types.parameters[0].type)) continue;
    if (!catalog::is_floating(types.parameters[1].type) && random.chance(0.75)) continue;
    for (const Shape shape : all_shapes) {
      // Realistic items, which round; the oddities of fuzzing mostly give infinities and NaN.
      Recipe recipe = scenarios(kernel()).front().recipe(random.bits(), 16 * Tuning().host_grain);
      recipe.shape = shape;
      const Call call = generate(kernel(), types, recipe);
      const Result expected = first.run(call);
      ASSERT_TRUE(expected.status.ok());
      for (Space& space : spaces) {
        for (const Mode mode :
             {Mode{}, Mode{.portable = true}, Mode{.forced = true, .misaligned = true}}) {
          EXPECT_EQ(difference(call, expected, space.run(call, mode)), std::nullopt)
              << describe_types(kernel(), types) << ", " << name_of(shape) << ", "
              << space.threads() << " threads, " << to_string(mode);
        }
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, FloatingBits, testing::ValuesIn(floating_reducers()),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(FloatingBits);

std::vector<std::string> kokkos_spaces() {
  std::vector<std::string> names = parallel_spaces();
  std::erase(names, "serial");
  return names;
}

using Observed = KernelTest;

TEST_P(Observed, AWarmKernelKeepsToItsInstanceAndAllocatesNothing) {
  Space space(GetParam().space, {.own_instance = true});
  const std::uint32_t instance = backend::instance_number(space.engine());
  // Kokkos numbers a SYCL device that is no GPU -1 in launches, and 0 in fences.
  constexpr std::uint32_t without_device = (1U << 17U) - 1;
  const std::uint32_t of_fences = GetParam().space == "sycl" ? without_device : ~0U;
  const std::string prefix = std::string("serrate::") + kernel().specialisations[0].cpp_name + "/";
  Random random(seed_for(kernel(), 1));
  std::size_t launches = 0;
  for (int bits = 0; bits < 8; ++bits) {
    const bool forced = (bits & 1) != 0;
    Trial trial = trial_of_size(kernel(), forced ? 500 : 20'000, random);
    trial.mode.forced = forced;
    trial.mode.portable = (bits & 2) != 0;
    if ((bits & 4) != 0 && !kernel().errors.empty()) trial.recipe.faults = 1;
    SCOPED_TRACE(to_string(trial));
    StagedCall staged(space, trial.call(), trial.mode);
    static_cast<void>(staged.run());  // Sets the mode, and with it the engine.
    EngineBase& engine = space.engine();
    const auto run = [&] {
      static_cast<void>(trial.specialisation->run(engine, staged.arguments()));
      static_cast<void>(engine.wait());
    };
    engine.tuning().separate_scratch = false;
    staged.restore();
    run();
    staged.restore();

    const backend::Activity activity = backend::observe(run);
    EXPECT_EQ(activity.allocations, std::vector<std::string>());
    for (const auto& [label, number] : activity.launches) {
      EXPECT_TRUE(label.starts_with(prefix)) << label;
      EXPECT_EQ(number, instance) << label;
    }
    for (const auto& [label, number] : activity.fences) {
      EXPECT_EQ(number & of_fences, instance & of_fences) << label;
    }
    launches += activity.launches.size();
  }
  // On the host a kernel may do all its work in the calling thread.
  EXPECT_TRUE(launches > 0 || !space.is_device());
}

INSTANTIATE_TEST_SUITE_P(, Observed, testing::ValuesIn(each_kernel(kokkos_spaces())),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Observed);

}  // namespace
}  // namespace serrate::detail::harness
