// A scan is a chain of tiles. The portable form joins them by `Kokkos::parallel_scan`, which on the
// items themselves would run the functor three times; CUDA's by look-back.
//
// A tile waits for its predecessors in shared memory. CUB's waits in registers, which leaves too
// few blocks resident once a kernel's functor loads two buffers.
#pragma once

#include <serrate/kernels/primitives/kokkos/block.hpp>
#include <serrate/kernels/primitives/kokkos/map.hpp>

namespace serrate::detail {

template <int thread_bytes, class Operator, class Values, class Emit>
struct ScanTile {
  using State = typename Operator::State;
  static constexpr int resident_blocks = 4;

  /// Odd, which spreads the threads over the memory banks.
  static constexpr int most_items = (thread_bytes / greater(sizeof(State), 8) - 1) | 1U;

  struct Storage {
    State cells[block_threads * most_items];
  };

  Index count;
  int items;  ///< Of each thread.
  Values values;
  Emit emit;

  /// An input that fits a tile takes one, no larger than it needs.
  ScanTile(KokkosEngine& engine, Index count, const Values& values, const Emit& emit)
      : count(count),
        items(static_cast<int>(lesser(
            (lesser(count, engine.tuning().tile_limit) / block_threads + 1) | 1, most_items))),
        values(values),
        emit(emit) {}

  [[nodiscard]] Index tiles() const { return count / (Index{block_threads} * items) + 1; }

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    State* const cells = storage.cells;
    const int size = block_threads * items;
    const Index first = tile * size;
    const auto present = static_cast<int>(lesser(count - first, size));
    block.step([&](int thread) {
      for_full_tile<most_items>(thread, present, [&](int k) { cells[k] = values(first + k); });
      for (int k = present + thread; k < size; k += block_threads) cells[k] = Operator::neutral();
    });

    PerThread<State> running;
    block.each([&](int thread) {
      State total = Operator::neutral();
      for (int k = 0; k < items; ++k) total = Operator::combine(total, cells[thread * items + k]);
      running[thread] = total;
    });
    const State total = block.scan(Operator{}, running);
    if (!block.publish(total)) return;
    block.each([&](int thread) {
      State before = running[thread];
      for (int k = 0; k < items; ++k) {
        const State own = cells[thread * items + k];
        cells[thread * items + k] = before;
        before = Operator::combine(before, own);
      }
    });

    const State before = block.prefix(total);
    block.each([&](int thread) {
      for_full_tile<most_items>(thread, lesser(present + 1, size), [&](int k) {
        emit(first + k, Operator::combine(before, cells[k]));
      });
    });
  }
};

template <class Operator, class Values, class Function, class Results>
void run_scan(KokkosEngine& engine, Index count, const Values& values, const Function& function,
              const Results& outputs) {
  using Emit = Storing<Function, Results>;
#ifdef SERRATE_CUDA_FORMS
  if (engine.is_tuned()) {
    const ScanTile<cuda_scan_bytes, Operator, Values, Emit> tile(engine, count, values,
                                                                 {function, outputs});
    return launch_blocks_chained<Operator>(engine, "scan", tile.tiles(), tile);
  }
#endif
  const ScanTile<team_scan_bytes, Operator, Values, Emit> tile(engine, count, values,
                                                               {function, outputs});
  launch_teams_chained<Operator>(engine, "scan", tile.tiles(), tile);
}

}  // namespace serrate::detail
