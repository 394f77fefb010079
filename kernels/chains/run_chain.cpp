#include <serrate/kernels/chains/interpreter.hpp>
#include <serrate/kernels/primitives/kokkos/launch.hpp>

namespace serrate::detail::chains {
namespace {

/// A team takes `thread_rows * threads` rows, and has its slots in its scratch.
///
/// Its threads are the lanes of vectors. Otherwise Kokkos numbers them by CUDA's `threadIdx.y`,
/// which the compiler reads anew for each code, and which is slow to read in a block of one column.
template <int threads, bool has_wide>
struct TeamOfChain {
  static constexpr int lanes = std::min(threads, vector_lanes);

  Chain chain;
  Index rows;
  Fault fault;

  [[nodiscard]] SERRATE_FUNCTION std::size_t scratch_bytes() const {
    return sizeof(Words) * slot_parts * threads * chain.slots;
  }

  template <class Team>
  SERRATE_FUNCTION void operator()(const Team& team) const {
    auto* const slots = static_cast<Words*>(
        team.team_scratch(0).get_shmem_aligned(scratch_bytes(), alignof(Words)));
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(slots));
#endif
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, lanes), [&](int lane) {
      const int thread = team.team_rank() * lanes + lane;
      const Index first = Index{team.league_rank()} * (thread_rows * threads) + thread;
      Interpreter<threads, has_wide> interpreter(slots + thread, first, rows, fault);
      for (int k = 0; k < chain.length; ++k) {
        const Code code = chain.codes[k];  // A reference could move all codes to the stack.
        interpreter.run(code);
      }
    });
  }
};

template <bool has_wide, class Space>
void launch(KokkosEngine& engine, const Space& space, const Chain& chain, Index rows) {
  constexpr int threads = std::is_same_v<Space, HostSpace> ? 1 : chain_threads;
  using Team = TeamOfChain<threads, has_wide>;
  // Named as one team: Kokkos would refuse a launch if the scratch of many did not fit at once.
  using Bounds =
      Kokkos::LaunchBounds<has_wide ? resident_chain_threads : resident_narrow_chain_threads, 1>;
  const Team team{chain, rows, engine.fault()};
  const auto teams = static_cast<int>(divide_up(rows, Index{thread_rows} * threads));
  Kokkos::TeamPolicy<Space, Bounds> policy(space, teams, threads / Team::lanes, Team::lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(team.scratch_bytes() + alignof(Words)));
  const auto lock = lock_launches(space);
  Kokkos::parallel_for(engine.label("chain"), light(policy), team);
}

}  // namespace

void run_chain(EngineBase& engine, const Chain& chain, Index rows) {
  KokkosEngine& kokkos = as_kokkos(engine);
  if (rows == 0) return;
  with_instance(kokkos, [&](const auto& space) {
    chain.has_wide ? launch<true>(kokkos, space, chain, rows)
                   : launch<false>(kokkos, space, chain, rows);
  });
}

}  // namespace serrate::detail::chains
