// How host primitives cut work into shares and run them.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/host/engine.hpp>

// clang-format off
#ifdef __x86_64__
/// Marks a function that runs only if `HostEngine::use_avx2()`.
#define SERRATE_AVX2 [[gnu::target("avx2,bmi,bmi2,popcnt")]]
// Few x86 processors lack AVX2, so the code for them is kept small, and quick to compile.
#define SERRATE_BASELINE [[gnu::cold]]
#else
#define SERRATE_AVX2
#define SERRATE_BASELINE
#endif

/// Marks such a function that is compiled once, with all that it calls inside it.
#define SERRATE_AVX2_STEP SERRATE_AVX2 [[gnu::noinline, gnu::flatten]]

#define SERRATE_PRAGMA(text) _Pragma(#text)
/// Unrolls the next loop. With 1, a short loop stays whole until the vectoriser has seen it.
#define SERRATE_UNROLL_BY(times) SERRATE_PRAGMA(GCC unroll times)

/// Says that no step of the next loop reads what another stores.
#ifdef __clang__
#define SERRATE_INDEPENDENT
#else
#define SERRATE_INDEPENDENT SERRATE_PRAGMA(GCC ivdep)
#endif
// clang-format on

namespace serrate::detail {

// A share runs on its own copy of the body, which no store can alias, so that what the body
// captured by value stays in registers. The body is compiled once for each instruction set.
template <class Body>
SERRATE_BASELINE [[gnu::flatten]] void run_share(const void* body, Index share) {
  const Body copy = *static_cast<const Body*>(body);
  copy(share);
}

template <class Body>
SERRATE_AVX2 [[gnu::flatten]] void run_share_avx2(const void* body, Index share) {
  const Body copy = *static_cast<const Body*>(body);
  copy(share);
}

/// Runs `with_avx2(share)` for every share if the engine may, and otherwise `plain(share)`. Both
/// should capture by value.
template <class Plain, class WithAvx2>
void for_shares(HostEngine& engine, const char* phase, Index shares, const Plain& plain,
                [[maybe_unused]] const WithAvx2& with_avx2) {
  Job job{run_share<Plain>, &plain};
#ifdef __x86_64__
  if (engine.use_avx2()) job = {run_share_avx2<WithAvx2>, &with_avx2};
#endif
  engine.run_shares(phase, shares, job);
}

template <class Body>
void for_shares(HostEngine& engine, const char* phase, Index shares, const Body& body) {
  for_shares(engine, phase, shares, body, body);
}

/// Where share number `share` of `count` things begins.
inline Index share_begin(Index count, Index shares, Index share) {
  return count / shares * share + lesser(share, count % shares);
}

/// Runs `body(begin, end)` on equal parts of `[0, count)`, each thing being `weight` units of work.
template <class Body>
void for_ranges(HostEngine& engine, const char* phase, Index count, Index weight, Body body) {
  if (count <= 0) return;
  const Index shares = lesser(engine.shares_for(count * weight), count);
  for_shares(engine, phase, shares, [=](Index share) {
    body(share_begin(count, shares, share), share_begin(count, shares, share + 1));
  });
}

/// Visits at most `host_chunk_lists` lists. If `sorted`, lists of one length follow each other, so
/// that the processor predicts where their loops end; on lists of about three items that miss
/// costs more than all else.
template <class SizeOf, class Visit>
void visit_chunk(Index begin, Index end, bool sorted, const SizeOf& size_of, const Visit& visit) {
  std::array<std::array<std::uint16_t, host_chunk_lists>, host_length_classes> members;
  std::array<std::uint32_t, host_length_classes> counts{};
  const auto lists = static_cast<std::uint32_t>(end - begin);
  if (sorted) {
    for (std::uint32_t k = 0; k < lists; ++k) {
      const auto size = static_cast<std::uint64_t>(size_of(begin + k));
      const std::uint64_t group = lesser(size, host_length_classes - 1);
      members[group][counts[group]++] = static_cast<std::uint16_t>(k);
    }
  } else {
    for (std::uint32_t k = 0; k < lists; ++k) members[0][k] = static_cast<std::uint16_t>(k);
    counts[0] = lists;
  }
  for (int group = 0; group < (sorted ? host_length_classes : 1); ++group) {
    for (std::uint32_t k = 0; k < counts[group]; ++k) visit(begin + members[group][k]);
  }
}

}  // namespace serrate::detail
