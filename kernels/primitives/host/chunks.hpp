// How the host cuts work into chunks and runs them.
#pragma once

#include <serrate/kernels/engine/host_engine.hpp>
#include <serrate/kernels/primitives/common/merge_path.hpp>

// clang-format off
#ifdef __x86_64__
/// Marks a function that runs only if `HostEngine::use_vectors()`.
#define SERRATE_VECTOR_CODE [[gnu::target("avx2,bmi,bmi2,popcnt")]]
// Few x86 processors lack AVX2, so the code for them is kept small, and quick to compile.
#define SERRATE_BASELINE [[gnu::cold]]
#else
#define SERRATE_VECTOR_CODE
#define SERRATE_BASELINE
#endif

/// Marks such a function that is compiled once, with all that it calls inside it.
#define SERRATE_VECTOR_STEP SERRATE_VECTOR_CODE [[gnu::noinline, gnu::flatten]]

#ifdef __CUDACC__
#define SERRATE_PRAGMA(text)
#else
#define SERRATE_PRAGMA(text) _Pragma(#text)
#endif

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

// A chunk runs on its own copy of the body, which no store can alias, so that what the body
// captured by value stays in registers. The body is compiled once for each instruction set.

template <class Body>
SERRATE_BASELINE [[gnu::flatten]] void run_chunk(const void* body, Index chunk) {
  const Body copy = *static_cast<const Body*>(body);
  copy(chunk);
}

template <class Body>
SERRATE_VECTOR_CODE [[gnu::flatten]] void run_vector_chunk(const void* body, Index chunk) {
  const Body copy = *static_cast<const Body*>(body);
  copy(chunk);
}

/// Runs `in_vectors(chunk)` for every chunk if the engine may, and otherwise `plain(chunk)`. Both
/// should capture by value.
template <class Plain, class InVectors>
void for_chunks(HostEngine& engine, const char* phase, Index chunks, const Plain& plain,
                const InVectors& in_vectors) {
  const Job job = engine.use_vectors() ? Job{run_vector_chunk<InVectors>, &in_vectors}
                                       : Job{run_chunk<Plain>, &plain};
  engine.run_chunks(phase, chunks, job);
}

template <class Body>
void for_chunks(HostEngine& engine, const char* phase, Index chunks, const Body& body) {
  for_chunks(engine, phase, chunks, body, body);
}

/// Chunk number `chunk` of `count` things that are cut into `chunks` equal ones.
inline Range chunk_of(Index count, Index chunks, Index chunk) {
  const auto begin = [=](Index own) { return count / chunks * own + lesser(own, count % chunks); };
  return {begin(chunk), begin(chunk + 1)};
}

/// Runs `body(begin, end)` on equal parts of `[0, count)`, each thing being `weight` units of work.
template <class Body>
void for_ranges(HostEngine& engine, const char* phase, Index count, Index weight,
                const Body& body) {
  if (count <= 0) return;
  const Index chunks = lesser(engine.chunks_for(count * weight), count);
  for_chunks(engine, phase, chunks, [=](Index chunk) {
    const Range own = chunk_of(count, chunks, chunk);
    body(own.begin, own.end);
  });
}

/// Equal chunks of lists plus items, in scratch. There are none if one would not be valid, since
/// two could then have the same slots.
template <class Offsets>
Window<const ListPart> cut_into_chunks(HostEngine& engine, const MergePath<Offsets>& path) {
  const Index entries = path.size();
  if (entries < 0) return {};
  const Index chunks = engine.chunks_for(entries);
  ListPart* const parts = engine.scratch<ListPart>(chunks).data();
  Index heads = 0;
  for (Index chunk = 0; chunk < chunks; ++chunk) {
    const Range own = chunk_of(entries, chunks, chunk);
    parts[chunk] = path.part(own, {heads, path.heads_among(own.end)});
    if (!parts[chunk].is_valid) return {};
    heads = parts[chunk].heads.end;
  }
  return {parts, chunks};
}

}  // namespace serrate::detail
