#include "rig.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace serrate::detail::probes {
namespace {

constexpr std::size_t device_margin = 256;
constexpr char margin_byte = 0x5A;

/// More threads than the machine may have cores.
class FiveThreads final : public Threads {
 public:
  [[nodiscard]] int count() const override { return 5; }

  void run(const std::string& /*label*/, int workers, Job job) override {
    std::vector<std::thread> threads;
    threads.reserve(workers);
    for (int worker = 0; worker < workers; ++worker) threads.emplace_back(job, worker);
    for (std::thread& thread : threads) thread.join();
  }
};

}  // namespace

std::vector<Variant> all_variants() {
  return {{"host_tuned", Workers::kokkos, false, false},
          {"host_portable", Workers::kokkos, true, false},
          {"host_tuned_forced", Workers::five_threads, false, true},
          {"host_portable_forced", Workers::kokkos, true, true},
          {"host_alone", Workers::caller, false, false},
          {"device_tuned", Workers::device, false, false},
          {"device_portable", Workers::device, true, false},
          {"device_tuned_forced", Workers::device, false, true},
          {"device_portable_forced", Workers::device, true, true}};
}

Memory::Memory(EngineBase& engine, const void* contents, std::size_t bytes, std::size_t shift)
    : engine_(&engine),
      before_(shift + (engine.on_device() ? device_margin : 0)),
      bytes_(bytes),
      after_(engine.on_device() ? device_margin : 0) {
  const std::size_t size = std::max<std::size_t>(before_ + bytes_ + after_, 1);
  block_ = engine.on_device() ? device_memory(size) : std::shared_ptr<void>(malloc(size), free);
  std::vector<char> image(size, margin_byte);
  std::copy_n(static_cast<const char*>(contents), bytes, image.data() + before_);
  engine.copy_from_host(block_.get(), image.data(), size);
}

Memory::~Memory() {
  const auto intact = [this](const void* begin, std::size_t bytes) {
    std::string margin(bytes, margin_byte);
    if (bytes > 0) engine_->copy_to_host(margin.data(), begin, bytes);
    return margin.find_first_not_of(margin_byte) == std::string::npos;
  };
  EXPECT_TRUE(intact(block_.get(), before_)) << "a store before a buffer";
  EXPECT_TRUE(intact(static_cast<char*>(data()) + bytes_, after_)) << "a store after a buffer";
}

void Memory::read(void* contents) const {
  if (bytes_ > 0) engine_->copy_to_host(contents, data(), bytes_);
}

Rig::Rig(const Variant& variant) {
  if (variant.workers == Workers::kokkos) threads_ = kokkos_threads();
  if (variant.workers == Workers::five_threads) threads_ = std::make_unique<FiveThreads>();
  engine_ = variant.workers == Workers::device ? device_engine()
                                               : std::make_unique<HostEngine>(threads_.get());
  if (variant.forced) engine_->tuning() = Tuning::forced();
  engine_->tuning().portable = variant.portable;
}

testing::AssertionResult succeeded(const Status& status) { return failed(status, Error::none); }

testing::AssertionResult faulted(const Status& status) {
  return failed(status, Error::out_of_bounds);
}

testing::AssertionResult failed(const Status& status, Error error, Index identity, Index attempt) {
  if (status.error == error && status.identity == identity && status.attempt == attempt) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the status is \"" << to_string(status) << "\", not \""
                                     << to_string({error, identity, attempt, status.kernel}) << '"';
}

}  // namespace serrate::detail::probes
