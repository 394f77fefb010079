#include <serrate/kernels/engine/host_engine.hpp>

#include <cstring>

namespace serrate::detail {
namespace {

constexpr std::align_val_t cache_line{64};

}  // namespace

// Scratch does not come from Kokkos, whose allocator takes a lock that a forked child may never
// get.
HostEngine::HostEngine(Threads* threads)
    : EngineBase([](std::size_t bytes) { return ::operator new(bytes, cache_line); },
                 [](void* block) { ::operator delete(block, cache_line); }),
      threads_(threads) {
#ifdef __x86_64__
  has_vectors_ = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#elif defined(__aarch64__)
  has_vectors_ = true;
#endif
}

Index HostEngine::chunks_for(Index work) {
  const Index by_work = work / tuning().host_grain;
  if (by_work <= 1) return 1;
  const Index threads = threads_ == nullptr ? 1 : threads_->count();
  const Index wanted = threads > 1 ? threads * host_chunks_per_thread : 1;
  return lesser(by_work, greater(wanted, tuning().least_host_chunks));
}

void HostEngine::run_chunks(const char* phase, Index chunks, Job job) {
  const Index workers = chunks <= 1 || threads_ == nullptr ? 1 : lesser(chunks, threads_->count());
  if (workers <= 1) {
    for (Index chunk = 0; chunk < chunks; ++chunk) job(chunk);
    return;
  }
  std::atomic<Index> next = 0;
  const auto work = [&] {
    for (Index chunk = next++; chunk < chunks; chunk = next++) job(chunk);
  };
  const auto run = [](const void* state, Index) { (*static_cast<decltype(&work)>(state))(); };
  threads_->run(label(phase), static_cast<int>(workers), {run, &work});
}

void HostEngine::fail(Error error, Index identity, Index attempt) {
  report(++stages_, 0, error, identity, attempt);
}

void HostEngine::copy_from_host(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

void HostEngine::copy_to_host(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

void HostEngine::report(std::uint64_t stage, Index position, Error error, Index identity,
                        Index attempt) {
  const auto wins = [&] {
    const std::uint64_t failed = failed_stage_.load(std::memory_order_acquire);
    return failed == 0 ||
           (failed == stage && position < failed_position_.load(std::memory_order_relaxed));
  };
  if (!wins()) return;
  const std::lock_guard lock(failure_mutex_);
  if (!wins()) return;
  failure_ = detail::fail(error, identity, attempt);
  failed_position_.store(position, std::memory_order_relaxed);
  failed_stage_.store(stage, std::memory_order_release);
}

Fault HostEngine::begin_call() {
  faulted_ = 0;
  failure_ = pass;
  failed_stage_.store(0, std::memory_order_relaxed);
  return Fault(&faulted_);
}

void HostEngine::end_call() { note(conclude(kernel(), failure_, faulted_ != 0)); }

}  // namespace serrate::detail
