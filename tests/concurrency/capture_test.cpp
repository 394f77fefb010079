// A stream that is being captured in a CUDA graph: Serrate refuses it, and harms nothing.
#include <Kokkos_Core.hpp>
#include <cstddef>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include <serrate/arrays.hpp>
#include <serrate/harness/comparison.hpp>
#include <serrate/harness/testing/each_kernel.hpp>
#include <serrate/harness/trials.hpp>
#include <serrate/serrate.hpp>

namespace serrate::detail::harness {
namespace {

Kokkos::Cuda new_instance() {
  return Kokkos::Experimental::partition_space(Kokkos::Cuda(), std::vector{1}).front();
}

/// Tries `action` between two nodes of a caller's capture, which must then hold just those.
void expect_refusal(const Kokkos::Cuda& instance, const std::function<void()>& action) {
  const cudaStream_t stream = instance.cuda_stream();
  const Kokkos::View<char[2], Kokkos::CudaSpace> marks(Kokkos::view_alloc(instance, "marks"));
  // This mode also forbids allocating and waiting.
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_EQ(cudaMemsetAsync(marks.data(), 1, 1, stream), cudaSuccess);
  try {
    action();
    ADD_FAILURE() << "the capture is not refused";
  } catch (const std::exception& error) {
    EXPECT_NE(dynamic_cast<const std::logic_error*>(&error), nullptr) << error.what();
    EXPECT_NE(std::string(error.what()).find("CUDA graph"), std::string::npos) << error.what();
  }
  EXPECT_EQ(cudaMemsetAsync(marks.data() + 1, 1, 1, stream), cudaSuccess);
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  std::size_t nodes = 0;
  EXPECT_EQ(cudaGraphGetNodes(graph, nullptr, &nodes), cudaSuccess);
  EXPECT_EQ(nodes, 2U);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

using CapturedKernel = KernelTest;

TEST_P(CapturedKernel, IsRefusedAndThenRight) {
  Space reference("reference");
  Space space(GetParam().space, {.own_instance = true});
  Random random(seed_for(kernel(), 1));
  // The first call finds the engine cold, and the others warm.
  for (int bits = 0; bits < 4; ++bits) {
    Trial trial = trial_of_size(kernel(), 5000, random);
    trial.mode.forced = false;
    trial.mode.deferred = (bits & 1) == 0;
    trial.mode.portable = (bits & 2) != 0;
    SCOPED_TRACE(to_string(trial));
    const Call call = trial.call();
    {
      StagedCall staged(space, call, trial.mode);
      expect_refusal(as_kokkos(space.engine()).space(), [&] { static_cast<void>(staged.run()); });
    }
    EXPECT_EQ(difference(call, reference.run(call, trial.mode), space.run(call, trial.mode)),
              std::nullopt);
  }
}

INSTANTIATE_TEST_SUITE_P(, CapturedKernel, testing::ValuesIn(each_kernel({"cuda"})),
                         testing::PrintToStringParamName());

class CapturedContext : public testing::Test {
 protected:
  static constexpr Index lists = Index{1} << 24;

  void scan() {
    static_cast<void>(serrate::list_array::compact_offsets(context, offsets, starts, stops, lists));
  }

  /// Enqueues the offsets of lists that all have `size` items.
  void enqueue(Index size) {
    Kokkos::deep_copy(instance, stops, size);
    scan();
  }

  Index total() {
    Index last = 0;
    Kokkos::deep_copy(last, Kokkos::subview(offsets, lists));
    return last;
  }

  Kokkos::Cuda instance = new_instance();
  Context<Kokkos::Cuda> context{instance, Errors::deferred};
  Kokkos::View<Index*> starts{Kokkos::view_alloc(instance, "starts"), lists};
  Kokkos::View<Index*> stops{Kokkos::view_alloc(instance, "stops"), lists};
  Kokkos::View<Index*> offsets{Kokkos::view_alloc(instance, "offsets"), lists + 1};
};

TEST_F(CapturedContext, RefusesAScanAndThenGivesNewTotals) {
  for (Index size = 1; size <= 3; ++size) {
    enqueue(size);
    ASSERT_TRUE(context.wait().ok());
    EXPECT_EQ(total(), size * lists);
    expect_refusal(instance, [&] { scan(); });
  }
}

TEST_F(CapturedContext, RefusesAllThatWaitsAndKeepsAPendingFailure) {
  enqueue(-1);
  expect_refusal(instance, [&] { static_cast<void>(context.wait()); });
  expect_refusal(instance, [&] { context.release_scratch(); });
  expect_refusal(instance, [&] { const Context<Kokkos::Cuda> another(instance); });
  EXPECT_EQ(context.wait().error, Error::stops_before_starts);
}

TEST(CapturedWorkspace, RefusesAnOperationAndThenRunsIt) {
  const Workspace<Kokkos::Cuda> workspace(new_instance());
  const Array<List<Index>> numbers({{1, 2}, {}, {4}}, workspace);
  const std::vector<Index> sums = {3, 0, 4};
  EXPECT_EQ(sum(numbers).to_vector(), sums);
  expect_refusal(workspace.instance(), [&] { static_cast<void>(sum(numbers)); });
  EXPECT_EQ(sum(numbers).to_vector(), sums);
}

}  // namespace
}  // namespace serrate::detail::harness
