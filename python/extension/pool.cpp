#include "pool.hpp"

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace serrate::detail::python {
namespace {

/// The launches of one kernel follow each other within microseconds, and waking a thread takes
/// some tens of them.
constexpr std::chrono::microseconds spin_time{50};

template <class Condition>
void spin_until(const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + spin_time;
  while (!condition() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

#ifdef __linux__
std::optional<cpu_set_t> chosen_processors;
#endif

/// A new thread has the mask of its starter, which another library may have bound to one core.
void spread([[maybe_unused]] std::thread& worker) {
#ifdef __linux__
  if (chosen_processors)
    pthread_setaffinity_np(worker.native_handle(), sizeof(cpu_set_t), &*chosen_processors);
#endif
}

}  // namespace

/// Hands out the numbers of a job as tickets. The caller takes tickets too, so it never waits for
/// a worker to wake.
class Pool::Team {
 public:
  /// Does nothing, and returns false, if another caller has the workers.
  bool try_run(int count, Job job) {
    const std::unique_lock turn(caller_, std::try_to_lock);
    if (!turn) return false;
    hire(count - 1);

    std::unique_lock lock(mutex_);
    job_ = job;
    unfinished_ = count;
    tickets_ = count;
    take_tickets(lock);
    lock.unlock();

    const auto finished = [this] { return unfinished_ == 0; };
    spin_until(finished);
    lock.lock();
    finish_.wait(lock, finished);
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
    return true;
  }

 private:
  void hire(int wanted) {
    if (workers_ >= wanted) return;
    // Workers inherit the mask, which leaves signals to Python's own threads.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    try {
      for (; workers_ < wanted; ++workers_) {
        std::thread worker([this] { work(); });
        spread(worker);
        worker.detach();
      }
    } catch (const std::exception&) {
      // At the process's limit on threads, those that exist take all the tickets.
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  void work() {
    const auto has_tickets = [this] { return tickets_ > 0; };
    for (;;) {
      spin_until(has_tickets);
      std::unique_lock lock(mutex_);
      start_.wait(lock, has_tickets);
      take_tickets(lock);
    }
  }

  void take_tickets(std::unique_lock<std::mutex>& lock) {
    while (tickets_ > 0) {
      const int ticket = --tickets_;
      const Job job = job_;
      lock.unlock();
      // Each taker wakes two more, so that no thread pays for waking them all.
      for (int k = 0; k < 2 && k < ticket; ++k) start_.notify_one();
      std::exception_ptr error;
      try {
        job(ticket);
      } catch (const std::exception&) {
        error = std::current_exception();
      }
      lock.lock();
      if (error) error_ = error;
      if (--unfinished_ == 0) finish_.notify_one();
    }
  }

  std::mutex caller_;
  int workers_ = 0;

  // These change under `mutex_`; the counts are atomic so that a spinning thread may read them.
  std::mutex mutex_;
  std::condition_variable start_;
  std::condition_variable finish_;
  Job job_{};
  std::atomic<int> tickets_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::exception_ptr error_;
};

Pool::Pool() : team_(new Team) {
  // A child has none of the workers, and may find their locks held, so it abandons the team.
  pthread_atfork(nullptr, nullptr, [] { instance().team_ = new Team; });
}

Pool& Pool::instance() {
  static auto* const pool = new Pool;
  return *pool;
}

void Pool::set_processors([[maybe_unused]] const std::vector<int>& numbers) {
#ifdef __linux__
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int number : numbers) CPU_SET(number, &set);
  chosen_processors = set;
#endif
}

void Pool::run(const std::string& /*label*/, int workers, Job job) {
  if (team_->try_run(workers, job)) return;
  for (int number = 0; number < workers; ++number) job(number);
}

}  // namespace serrate::detail::python
