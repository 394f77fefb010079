#include <serrate/kernels/chains/interpreter.hpp>
#include <serrate/kernels/primitives/kokkos/launch.hpp>

namespace serrate::detail::chains {
namespace {

/// A team takes `thread_rows * threads` rows, and has its slots in its scratch.
template <int threads>
struct TeamOfChain {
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
    const Index first = Index{team.league_rank()} * (thread_rows * threads) + team.team_rank();
    Interpreter<threads> interpreter(slots + team.team_rank(), first, rows, fault);
    for (int k = 0; k < chain.length; ++k) {
      const Code code = chain.codes[k];  // A reference could move all codes to the stack.
      interpreter.run(code);
    }
  }
};

template <class Space>
void launch(KokkosEngine& engine, const Space& space, const Chain& chain, Index rows) {
  constexpr int threads = std::is_same_v<Space, HostSpace> ? 1 : chain_threads;
  const TeamOfChain<threads> team{chain, rows, engine.fault()};
  Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<chain_threads, chain_teams>> policy(
      space, static_cast<int>(divide_up(rows, thread_rows * threads)), threads);
  policy.set_scratch_size(0, Kokkos::PerTeam(team.scratch_bytes() + alignof(Words)));
  const auto lock = lock_launches(space);
  Kokkos::parallel_for(engine.label("chain"), light(policy), team);
}

}  // namespace

void run_chain(EngineBase& any, const Chain& chain, Index rows) {
  KokkosEngine& engine = as_kokkos(any);
  if (rows > 0)
    with_instance(engine, [&](const auto& space) { launch(engine, space, chain, rows); });
}

}  // namespace serrate::detail::chains
