#include <serrate/harness/space.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include <serrate/harness/kokkos/backend.hpp>
#include <serrate/harness/memory.hpp>
#include <serrate/harness/names.hpp>

namespace serrate::detail::harness {
namespace {

#if defined(__SANITIZE_ADDRESS__)
constexpr bool under_sanitizer = true;
#elif defined(__has_feature)
constexpr bool under_sanitizer = __has_feature(address_sanitizer);
#else
constexpr bool under_sanitizer = false;
#endif

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown";
}

}  // namespace

/// Kokkos' host threads, or some of them.
class ThreadLimit final : public Threads {
 public:
  ThreadLimit(int most, bool own_instance)
      : all_(backend::make_threads(own_instance)),
        count_(most > 0 ? std::min(most, all_->count()) : all_->count()) {}

  [[nodiscard]] int count() const override { return count_; }

  void run(const std::string& label, int workers, Job job) override {
    all_->run(label, workers, job);
  }

 private:
  std::unique_ptr<Threads> all_;
  int count_;
};

Runtime::Runtime(int threads) { backend::initialize(threads); }
Runtime::~Runtime() { backend::finalize(); }

std::vector<std::string> space_names() {
  std::vector<std::string> names = {"reference", "serial", backend::threaded_space_name()};
  // "teams" is for testing, and slower than the host's own kernels.
  names.insert(backend::has_gpu() ? names.end() : names.begin() + 1, backend::device_space_name());
  std::erase(names, "");
  return names;
}

std::vector<std::pair<std::string, std::string>> describe_machine() {
  auto facts = backend::describe();
  facts.emplace(facts.begin(), "cpu", cpu_name());
#ifdef __clang__
  facts.emplace_back("compiler", __VERSION__);
#else
  facts.emplace_back("compiler", "GCC " __VERSION__);
#endif
  return facts;
}

std::string to_string(const Mode& mode) {
  std::string text = mode.portable ? "portable" : "tuned";
  if (mode.forced) text += ", forced thresholds";
  if (mode.deferred) text += ", deferred";
  if (mode.misaligned) text += ", misaligned";
  return text;
}

Space::Space(std::string_view name, const SpaceOptions& options)
    : name_(name), own_instance_(options.own_instance) {
  const std::vector<std::string> names = space_names();
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    std::string text = "unknown space " + in_quotes(name) + "; this build has";
    for (const std::string& choice : names) text += (choice == names.front() ? " " : ", ") + choice;
    throw std::invalid_argument(text);
  }
  if (name != "reference" && name != "serial" && !backend::is_initialized()) {
    throw std::logic_error("the space " + in_quotes(name) + " needs a Runtime");
  }
  is_device_ = name == backend::device_space_name();
  if (name == backend::threaded_space_name()) {
    threads_ = std::make_unique<ThreadLimit>(options.threads, options.own_instance);
  }
  if (is_device_) {
    engine_ = backend::make_device_engine(options.own_instance);
  } else if (name != "reference") {
    engine_ = std::make_unique<HostEngine>(threads_.get());
  }
  const bool exact =
      options.exact_buffers || under_sanitizer || std::getenv("SERRATE_EXACT_BUFFERS") != nullptr;
  memory_ = std::make_unique<Memory>(is_device_ ? engine_.get() : nullptr, exact);
}

Space::~Space() = default;

bool Space::on_gpu() const { return is_device_ && backend::has_gpu(); }

bool Space::exact_buffers() const { return memory_->exact(); }

int Space::threads() const { return threads_ == nullptr ? 1 : threads_->count(); }

Result Space::run(const Call& call, const Mode& mode, const std::optional<Overlap>& overlap) {
  StagedCall staged(*this, call, mode, overlap);
  Status status = staged.run();
  if (mode.deferred && status.ok()) status = wait();
  return {status, staged.download(), mode.poison};
}

void Space::set_mode(const Mode& mode) {
  if (threads_ != nullptr && engine_->is_kokkos() != mode.portable) {
    if (other_form_ == nullptr) other_form_ = backend::make_portable_host_engine(own_instance_);
    other_form_->take_over(*engine_);
    engine_.swap(other_form_);
  }
  engine_->tuning() = mode.forced ? Tuning::forced() : Tuning();
  engine_->tuning().portable = mode.portable;
  engine_->tuning().separate_scratch = memory_->exact();
  engine_->set_deferred(mode.deferred);
}

Status Space::wait() { return is_reference() ? Status{} : engine_->wait(); }

std::size_t Space::scratch_peak() const { return is_reference() ? 0 : engine_->arena().peak(); }

void Space::release_scratch() {
  if (!is_reference()) engine_->arena().release();
  if (other_form_ != nullptr) other_form_->arena().release();
}

struct StagedCopy::State {
  Space& space;
  Memory::Block from;
  Memory::Block to;
};

StagedCopy::StagedCopy(Space& space, std::size_t bytes)
    : state_(new State{space, space.memory_->allocate(bytes), space.memory_->allocate(bytes)}) {
  space.memory_->fill(state_->from.data.get(), 1, bytes);
  space.memory_->fill(state_->to.data.get(), 2, bytes);
}

StagedCopy::~StagedCopy() = default;

void StagedCopy::run() {
  Space& space = state_->space;
  if (space.is_device()) {
    return space.memory_->copy(state_->to.data.get(), state_->from.data.get(), state_->to.bytes);
  }
  const auto copy_share = [](const void* opaque, Index share) {
    const State& state = *static_cast<const State*>(opaque);
    const std::size_t begin = state.to.bytes * share / state.space.threads();
    const std::size_t end = state.to.bytes * (share + 1) / state.space.threads();
    std::memcpy(state.to.data.get() + begin, state.from.data.get() + begin, end - begin);
  };
  if (space.threads() == 1) return copy_share(state_.get(), 0);
  space.threads_->run("serrate::harness/copy", space.threads(), {copy_share, state_.get()});
}

}  // namespace serrate::detail::harness
