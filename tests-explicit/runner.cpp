// Runs the case files on the reference and on every space, and checks that none is missing.
#include <algorithm>
#include <filesystem>
#include <set>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/generator.hpp>
#include <serrate/harness/names.hpp>
#include <serrate/harness/testing/each_kernel.hpp>

namespace serrate::detail::harness {
namespace {

const std::filesystem::path cases_folder = SERRATE_CASES_FOLDER;

CaseFile cases_of(const Kernel& kernel) {
  return read_cases(cases_folder / (kernel.name + ".json"));
}

using Explicit = KernelTest;

TEST_P(Explicit, Cases) {
  Space space(GetParam().space);
  for (const Case& test : cases_of(kernel()).cases) {
    for (const std::string& failure : run_case(test, space).failures) {
      ADD_FAILURE() << "case " << in_quotes(test.name) << ": " << failure;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Explicit, testing::ValuesIn(each_kernel(space_names())),
                         testing::PrintToStringParamName());

using Complete = KernelTest;

TEST_P(Complete, CasesReachEachErrorAndSpecialisation) {
  const CaseFile file = cases_of(kernel());
  ASSERT_EQ(file.kernel->name, kernel().name) << "the file's name and its \"kernel\" differ";
  std::set<Error> errors;
  std::set<const Specialisation*> succeeding;
  for (const Case& test : file.cases) {
    for (const TypedCase& typed : test.typed) {
      errors.insert(typed.expected.status.error);
      if (typed.expected.status.ok()) succeeding.insert(typed.call.specialisation);
    }
  }
  for (const Error error : kernel().errors) {
    EXPECT_TRUE(errors.contains(error)) << "no case fails with " << in_quotes(message(error));
  }
  for (const Specialisation& specialisation : kernel().specialisations) {
    EXPECT_TRUE(succeeding.contains(&specialisation))
        << "no case succeeds with " << describe_types(kernel(), specialisation);
  }
}

TEST_P(Complete, HasOneGenerator) {
  EXPECT_EQ(1,
            std::count_if(generators().begin(), generators().end(), [](const Generator& generator) {
              return generator.kernel == kernel().name;
            }));
}

INSTANTIATE_TEST_SUITE_P(, Complete, testing::ValuesIn(each_kernel()),
                         testing::PrintToStringParamName());

TEST(NoStray, Generator) {
  for (const Generator& generator : generators()) {
    EXPECT_NE(catalog::find(generator.kernel), nullptr)
        << generator.kernel << " is not in the catalog";
  }
}

TEST(NoStray, CaseFile) {
#ifdef SERRATE_SOME_FAMILIES
  GTEST_SKIP() << "this build has only some of the families";
#endif
  for (const auto& entry : std::filesystem::directory_iterator(cases_folder)) {
    const std::filesystem::path& path = entry.path();
    EXPECT_TRUE(path.extension() == ".json" && catalog::find(path.stem().string()) != nullptr)
        << path << " is not named after a kernel";
  }
}

}  // namespace
}  // namespace serrate::detail::harness
