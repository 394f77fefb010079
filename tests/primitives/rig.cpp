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
  std::vector<Variant> all = {{"host_tuned", Workers::kokkos_threads, false, false},
                              {"host_tuned_forced", Workers::five_threads, false, true},
                              {"host_no_vectors", Workers::kokkos_threads, true, false},
                              {"host_no_vectors_forced", Workers::kokkos_threads, true, true},
                              {"host_serial", Workers::serial, false, false},
                              {"portable", Workers::on_host, true, false},
                              {"portable_forced", Workers::on_host, true, true},
                              {"device_portable", Workers::device, true, false},
                              {"device_portable_forced", Workers::device, true, true}};
  if (has_cuda_forms()) {
    all.push_back({"device_tuned", Workers::device, false, false});
    all.push_back({"device_tuned_forced", Workers::device, false, true});
  }
  return all;
}

Memory::Memory(EngineBase& engine, bool on_device, const void* contents, std::size_t bytes,
               std::size_t shift)
    : engine_(&engine),
      before_(shift + (on_device ? device_margin : 0)),
      bytes_(bytes),
      after_(on_device ? device_margin : 0) {
  const std::size_t size = std::max<std::size_t>(before_ + bytes_ + after_, 1);
  block_ = on_device ? device_memory(size) : std::shared_ptr<void>(malloc(size), free);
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

Rig::Rig(const Variant& variant) : on_device_(variant.workers == Workers::device) {
  if (variant.workers == Workers::kokkos_threads) threads_ = kokkos_threads();
  if (variant.workers == Workers::five_threads) threads_ = std::make_unique<FiveThreads>();
  if (on_device_) {
    engine_ = device_engine();
  } else if (variant.workers == Workers::on_host) {
    engine_ = portable_engine();
  } else {
    engine_ = std::make_unique<HostEngine>(threads_.get());
  }
  if (variant.forced) engine_->tuning() = Tuning::forced();
  engine_->tuning().portable = variant.portable;
}

Indices with_spare(Indices items) {
  items.push_back(untouched);
  return items;
}

void on_both_routes(Rig& rig, const std::function<void(int)>& test) {
  if (rig.engine().is_kokkos() || rig.engine().tuning().portable) return test(1);
  ASSERT_NO_FATAL_FAILURE(test(0));
  rig.engine().tuning().host_grain = 1;
  for (const int shift : {1, 6}) {
    SCOPED_TRACE("past the cache, shifted by " + std::to_string(shift));
    ASSERT_NO_FATAL_FAILURE(test(shift));
  }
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
