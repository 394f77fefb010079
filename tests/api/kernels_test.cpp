// The public functions of the parallel kernels, on Views, and the Context that they take.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <serrate/serrate.hpp>

namespace serrate {
namespace {

using Indices = std::vector<Index>;
using HostView = Kokkos::View<Index*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

template <class Space = Kokkos::DefaultExecutionSpace>
Kokkos::View<Index*, Space> view_of(Indices items) {
  Kokkos::View<Index*, Space> view("view", items.size());
  Kokkos::deep_copy(view, HostView(items.data(), items.size()));
  return view;
}

template <class View>
Indices items_of(const View& view) {
  Indices items(view.size());
  Kokkos::deep_copy(HostView(items.data(), items.size()), view);
  return items;
}

template <class Space>
void test_offsets(Context<Space>& context) {
  const auto offsets = view_of<Space>({-1, -1, -1, -1});
  const auto starts = view_of<Space>({4, 9, 0});
  const Kokkos::View<const Index*, Space> stops = view_of<Space>({7, 9, 2});
  EXPECT_TRUE(list_array::compact_offsets(context, offsets, starts, stops, 3).ok());
  EXPECT_EQ(items_of(offsets), (Indices{0, 3, 3, 5}));
}

/// Kokkos is initialised during these tests alone.
class Kernels : public testing::Test {
 protected:
  static void SetUpTestSuite() { Kokkos::initialize(); }
  static void TearDownTestSuite() { Kokkos::finalize(); }
};

template <class Action>
std::string refusal_of(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const std::logic_error& error) {
    return error.what();
  }
  return "accepted";
}

int live_allocations = 0;

void count_allocations() {
  using Kokkos::Tools::SpaceHandle;
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](SpaceHandle, const char* label, const void*, std::uint64_t) {
        if (std::string_view(label).starts_with("serrate::")) ++live_allocations;
      });
  Kokkos::Tools::Experimental::set_deallocate_data_callback(
      [](SpaceHandle, const char* label, const void*, std::uint64_t) {
        if (std::string_view(label).starts_with("serrate::")) --live_allocations;
      });
}

/// Prints what each use of a context says, in a process of its own.
void outlive_kokkos() {
  std::cerr << refusal_of([] { const Context<> early; }) << '\n';
  Kokkos::initialize();
  count_allocations();
  {
    std::optional<Context<>> kept;
    Kokkos::push_finalize_hook([&] { kept->release_scratch(); });  // It runs after Serrate's own.
    Context<>& context = kept.emplace();
    test_offsets(context);
    Context<Kokkos::DefaultHostExecutionSpace> portable(Errors::immediate, Form::portable);
    test_offsets(portable);
    Kokkos::finalize();
    std::cerr << live_allocations << " allocations\n";
    const Kokkos::View<Index*, Kokkos::MemoryUnmanaged> empty;
    std::cerr << refusal_of([] { const Context<> late; }) << '\n'
              << refusal_of([&] { return context.wait(); }) << '\n'
              << refusal_of([&] { return list_array::validity(context, empty, empty, 0, 0); })
              << '\n';
  }
  std::exit(0);
}

TEST(KokkosDeathTest, AContextSaysWhatToDoWithoutIt) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(outlive_kokkos(), testing::ExitedWithCode(0),
              "call Kokkos::initialize before.*\n0 allocations(.*only before Kokkos::finalize){3}");
}

TEST_F(Kernels, RunOnTheDefaultAndTheHostSpaceInBothForms) {
  for (const Form form : {Form::tuned, Form::portable}) {
    Context<> context(Errors::immediate, form);
    test_offsets(context);
    Context<Kokkos::DefaultHostExecutionSpace> host(Errors::immediate, form);
    test_offsets(host);
  }
}

TEST_F(Kernels, RunOnTheCallersInstance) {
  const auto instances =
      Kokkos::Experimental::partition_space(Kokkos::DefaultExecutionSpace(), std::vector{1});
  Context context(instances[0]);
  EXPECT_TRUE(context.instance() == instances[0]);

  namespace tools = Kokkos::Tools::Experimental;
  static std::vector<std::uint32_t> launched_on;
  tools::set_begin_parallel_for_callback([](const char* label, std::uint32_t on, std::uint64_t*) {
    if (std::string_view(label).starts_with("serrate::")) launched_on.push_back(on);
  });
  test_offsets(context);
  tools::set_begin_parallel_for_callback(nullptr);
  for (const std::uint32_t on : launched_on) EXPECT_EQ(on, tools::device_id(instances[0]));
  // The host does so little work in the calling thread.
  if (!std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>) {
    EXPECT_FALSE(launched_on.empty());
  }
}

TEST_F(Kernels, RunAfterTheirContextIsMovedOrItsScratchReleased) {
  Context<> first;
  test_offsets(first);
  Context<> second = std::move(first);
  test_offsets(second);
  second.release_scratch();
  test_offsets(second);
}

TEST_F(Kernels, TakeSubviewsAndStayInsideThem) {
  Context<> context;
  const auto offsets = view_of({9, 0, 2, 3});
  const auto ranks = view_of({-1, -1, -1, -1, -1});
  const auto lists = Kokkos::subview(offsets, std::pair(1, 4));
  EXPECT_EQ(
      list_array::localindex(context, Kokkos::subview(ranks, std::pair(1, 3)), lists, 2).error,
      Error::out_of_bounds);
  EXPECT_EQ(items_of(ranks)[3], -1);
  EXPECT_TRUE(
      list_array::localindex(context, Kokkos::subview(ranks, std::pair(1, 4)), lists, 2).ok());
  EXPECT_EQ(items_of(ranks), (Indices{-1, 0, 1, 0, -1}));
}

TEST_F(Kernels, TakeViewsThatWereNeverAllocated) {
  Context<> context;
  const Kokkos::View<Index*> empty;
  EXPECT_TRUE(list_array::validity(context, empty, empty, 0, 0).ok());
  EXPECT_EQ(list_array::validity(context, empty, empty, 1, 0).error, Error::out_of_bounds);
}

TEST_F(Kernels, TakeAContainerOfViewsAsATable) {
  Context<> context;
  const auto totals = view_of({0, 0});
  const auto unused = view_of({});
  const std::vector columns = {view_of({9, 9, 9}), view_of({9, 9, 9})};
  EXPECT_TRUE(regular_array::combinations(context, columns, totals, unused, 2, false, 3, 1).ok());
  EXPECT_EQ(items_of(columns[0]), (Indices{0, 0, 1}));
  EXPECT_EQ(items_of(columns[1]), (Indices{1, 2, 2}));
  const std::array one_column = {columns[0]};
  EXPECT_EQ(regular_array::combinations(context, one_column, totals, unused, 2, false, 3, 1).error,
            Error::out_of_bounds);
}

TEST_F(Kernels, RefuseAnOutputThatOverlapsButNotInputsThatDo) {
  Context<> context;
  const auto memory = view_of({0, 2, 5, -1, -1, -1});
  const auto part = [&](int begin, int end) {
    return Kokkos::subview(memory, std::pair(begin, end));
  };
  EXPECT_EQ(to_string(list_array::compact_offsets(context, part(2, 5), part(0, 2), part(1, 3), 2)),
            "list_array::compact_offsets: an output shares memory with another argument");
  EXPECT_EQ(items_of(memory), (Indices{0, 2, 5, -1, -1, -1}));
  EXPECT_TRUE(list_array::compact_offsets(context, part(3, 6), part(0, 2), part(1, 3), 2).ok());
  EXPECT_EQ(items_of(memory), (Indices{0, 2, 5, 0, 2, 5}));

  const std::array columns = {part(0, 3), part(2, 5)};
  EXPECT_EQ(
      regular_array::combinations(context, columns, view_of({0, 0}), view_of({}), 2, false, 3, 1)
          .error,
      Error::output_overlaps);
}

TEST_F(Kernels, ReturnAnImmediateFailureOnce) {
  Context<> context;
  const Status status = list_array::validity(context, view_of({0, 5}), view_of({1, 4}), 2, 9);
  EXPECT_EQ(to_string(status), "list_array::validity: start[i] > stop[i] (at 1)");
  EXPECT_TRUE(context.wait().ok());
  test_offsets(context);
}

TEST_F(Kernels, HoldADeferredFailureUntilTheWait) {
  Context<> context(Errors::deferred);
  const auto starts = view_of({0, 5});
  const auto stops = view_of({1, 4});
  const auto offsets = view_of({0, 0, 0});
  EXPECT_TRUE(list_array::validity(context, starts, stops, 1, 9).ok());
  EXPECT_TRUE(list_array::compact_offsets(context, offsets, starts, stops, 2).ok());
  EXPECT_TRUE(list_array::validity(context, starts, stops, 1, 0).ok());
  EXPECT_EQ(to_string(context.wait()), "list_array::compact_offsets: stops[i] < starts[i] (at 1)");
  EXPECT_TRUE(context.wait().ok());
}

TEST_F(Kernels, ReturnAPendingFailureFromTheNextImmediateCall) {
  Context<> context(Errors::deferred);
  const auto starts = view_of({-1});
  const auto stops = view_of({1});
  EXPECT_TRUE(list_array::validity(context, starts, stops, 1, 9).ok());
  context.set_errors(Errors::immediate);
  EXPECT_EQ(list_array::validity(context, stops, stops, 1, 9).error, Error::start_negative);
  EXPECT_TRUE(list_array::validity(context, stops, stops, 1, 9).ok());
}

}  // namespace
}  // namespace serrate
