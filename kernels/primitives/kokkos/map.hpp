// A map has one form on a GPU: plain Kokkos is at the limit of memory.
#pragma once

#include <serrate/kernels/primitives/common/reducers.hpp>
#include <serrate/kernels/primitives/common/sources.hpp>
#include <serrate/kernels/primitives/kokkos/launch.hpp>

namespace serrate::detail {

/// Computes `batch` results before it stores any, so that their loads are in flight together. It
/// notes only where it first failed, and checks that item again for the details.
template <int batch, class Values, class Results>
struct MapWorker {
  static constexpr bool has_checks = is_checked<ValueOf<Values>>;

  Tiling tiling;
  Values values;
  Results outputs;
  KokkosReporter report;

  SERRATE_FUNCTION void operator()(Index worker) const {
    const Tiling::Part part = tiling.part(worker);
    int failed = INT32_MAX;
    int k = part.thread;
    SERRATE_NO_UNROLL
    for (; k + (batch - 1) * block_threads < part.size; k += batch * block_threads) {
      take<batch>(part.first, k, failed);
    }
    SERRATE_NO_UNROLL
    for (; batch > 1 && k < part.size; k += block_threads) take<1>(part.first, k, failed);
    if constexpr (has_checks) {
      if (failed != INT32_MAX) report(part.first + failed, check_of(values(part.first + failed)));
    }
  }

  template <int count>
  SERRATE_FUNCTION void take(Index first, int from, int& failed) const {
    decltype(values_of(values(0))) results[count];
    bool passed[count];
    SERRATE_UNROLL
    for (int k = 0; k < count; ++k) {
      const auto result = values(first + from + k * block_threads);
      results[k] = values_of(result);
      passed[k] = !check_of(result).failed();
      failed = lesser(failed, passed[k] ? INT32_MAX : from + k * block_threads);
    }
    SERRATE_UNROLL
    for (int k = 0; k < count; ++k) {
      const Index slot = first + from + k * block_threads;
      if constexpr (has_checks) {
        outputs.store(slot, results[k], passed[k]);
      } else {
        outputs.store_unguarded(slot, results[k]);
      }
    }
  }
};

/// The positions of `count` bytes, cut at the aligned vectors of a buffer that begins at `data`.
struct VectorCuts {
  Index count;
  int skew;

  VectorCuts(Index count, const void* data) : count(count), skew(vector_skew(data)) {}

  [[nodiscard]] Index vectors() const { return divide_up(skew + count, vector_bytes); }

  SERRATE_FUNCTION Range operator[](Index vector) const {
    return {greater(vector * vector_bytes - skew, 0),
            lesser((vector + 1) * vector_bytes - skew, count)};
  }
};

/// A map from bytes to bytes, an aligned vector of the output at a time.
template <class Values, class T>
struct MapVector {
  VectorCuts cuts;
  Values values;
  Out<T> out;
  KokkosReporter report;

  SERRATE_FUNCTION void operator()(Index number) const {
    const Range own = cuts[number];
    if (own.end - own.begin == vector_bytes && own.end <= out.size()) {
      const auto loaded = values.with_bytes_at(own.begin);
      Vector vector{};
      bool failed = false;
      SERRATE_UNROLL
      for (int k = 0; k < vector_bytes; ++k) {
        const auto result = loaded(own.begin + k);
        const auto byte = static_cast<Byte>(static_cast<T>(values_of(result).first));
        vector.words[k / 4] |= Word{byte} << (8 * (k % 4));
        failed = failed | check_of(result).failed();
      }
      if (!failed) return store_as(out.data() + own.begin, vector);
    }
    SERRATE_NO_UNROLL
    for (Index i = own.begin; i < own.end; ++i) {
      const auto result = values(i);
      if (check_of(result).failed()) return report(i, check_of(result));
      out.store(i, values_of(result).first);
    }
  }
};

template <int batch, class Values, class Results>
void launch_map(KokkosEngine& engine, Index count, const Values& values, const Results& outputs) {
  const Tiling tiling(engine, count, batch);
  launch_workers(engine, "map", tiling.workers(),
                 MapWorker<batch, Values, Results>{tiling, values, outputs, engine.reporter()});
}

template <class Domain, class Function, class... Items>
void run_map(KokkosEngine& engine, Index count, const Applied<Domain, Function>& values,
             const Outputs<Items...>& outputs) {
  using Values = Applied<Domain, Function>;
  if constexpr (Values::all_bytes && sizeof...(Items) == 1 && (sizeof(Items) + ... + 0) == 1) {
    const VectorCuts cuts(count, outputs.first.data());
    const MapVector<Values, Items...> vectors{cuts, values, outputs.first, engine.reporter()};
    launch_map<wide_thread_items>(engine, cuts.vectors(),
                                  Applied<Over<>, decltype(vectors)>{{}, vectors}, Outputs<>{});
  } else {
    constexpr bool is_wide = is_checked<ValueOf<Values>> || sizeof...(Items) > 1;
    constexpr int batch = IsCostly<Function> ? 1 : (is_wide ? wide_thread_items : thread_items);
    launch_map<batch>(engine, count, values, outputs);
  }
}

template <class Count, class Function>
struct PieceWorker {
  Pieces<Count> pieces;
  Index workers;
  Function function;

  SERRATE_FUNCTION void operator()(Index worker) const {
    const Index count = lesser(pieces.count(), pieces.most);
    SERRATE_NO_UNROLL
    for (Index at = worker * pieces.grain; at < count; at += workers * pieces.grain) {
      function(Range{at, lesser(at + pieces.grain, count)});
    }
  }
};

/// A count that is known late may be far below its bound, so the launch only fills the device.
template <class Count, class Function>
void run_pieces(KokkosEngine& engine, const Pieces<Count>& pieces, const Function& function) {
  const Index rounds = std::is_same_v<Count, KnownCount> ? 16 : 1;
  const Index workers = lesser(divide_up(pieces.most, pieces.grain), rounds * engine.concurrency());
  launch_workers(engine, "pieces", workers,
                 PieceWorker<Count, Function>{pieces, workers, function});
}

template <class Values>
struct ExplainWorker {
  KokkosWatch watch;
  KokkosReporter report;
  Index workers;
  Values values;

  SERRATE_FUNCTION void operator()(Index worker) const {
    const Index last = watch.suspect();
    SERRATE_NO_UNROLL
    for (Index i = worker; i <= last; i += workers) {
      const Check outcome = check_of(values(i));
      if (outcome.failed()) return report(i, outcome);
    }
  }
};

/// If `watch` has seen a failure, checks again to report the first. The launch is small, since it
/// nearly always has nothing to do.
template <class Values>
void explain(KokkosEngine& engine, KokkosWatch watch, const Values& values) {
  const Index workers = divide_up(engine.concurrency(), 16);
  launch_workers(engine, "explain", workers,
                 ExplainWorker<Values>{watch, engine.reporter(), workers, values});
}

}  // namespace serrate::detail
