// How host primitives cut work into shares and run them.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/host/engine.hpp>

namespace serrate::detail {

// A share runs on its own copy of the body, which no store can alias, so that what the body
// captured by value stays in registers. The body is compiled once for each instruction set.
template <class Body>
[[gnu::flatten]] void run_share(const void* body, Index share) {
  const Body copy = *static_cast<const Body*>(body);
  copy(share);
}

#ifdef __x86_64__
template <class Body>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,popcnt")]] void run_share_avx2(const void* body,
                                                                          Index share) {
  const Body copy = *static_cast<const Body*>(body);
  copy(share);
}
#endif

/// Runs `body(share)` for every share. `body` should capture by value.
template <class Body>
void for_shares(HostEngine& engine, const char* phase, Index shares, const Body& body) {
  Job job{run_share<Body>, &body};
#ifdef __x86_64__
  if (engine.use_avx2()) job.function = run_share_avx2<Body>;
#endif
  engine.run_shares(phase, shares, job);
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
