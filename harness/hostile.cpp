// Fuzzing outside the contracts, the same for every kernel.
#include <cstdlib>
#include <iostream>
#include <list>

#include <serrate/harness/comparison.hpp>
#include <serrate/harness/fuzz.hpp>
#include <serrate/harness/spoilt_call.hpp>
#include <serrate/harness/trials.hpp>

namespace serrate::detail::harness {
namespace {

using Problem = std::optional<std::string>;

/// A call may take scratch in proportion to its buffers, and not to the values in them.
bool takes_huge_scratch(Space& space, const Call& call) {
  constexpr Index allowance = Index{1} << 26;
  if (static_cast<Index>(space.scratch_peak()) <= allowance + 64 * bytes_held(call)) return false;
  space.release_scratch();
  return true;
}

/// One generated call, spoilt in every way.
class Ordeal {
 public:
  Ordeal(const Trial& trial, Space& reference, Space& space)
      : trial_(trial),
        reference_(reference),
        space_(space),
        call_(trial.call()),
        whole_(reference.run(call_, trial.mode)) {}

  Problem run() {
    Random random(~trial_.recipe.seed);
    for (const Damage damage :
         {Damage::short_outputs, Damage::short_inputs, Damage::wild_values, Damage::wild_values,
          Damage::huge_product, Damage::shared_inputs, Damage::shared_output}) {
      SpoiltCall spoilt(call_, damage, random.bits());
      if (spoilt.changes().empty()) continue;
      if (Problem problem = run_singly(spoilt)) return problem;
      chain_.push_back(std::move(spoilt));
    }
    return run_chain();
  }

 private:
  /// A call that crashes cannot be reported afterwards.
  void announce(const std::string& changes) const {
    static const bool wanted = std::getenv("SERRATE_FUZZ_TRACE") != nullptr;
    if (wanted)
      std::cerr << call_.kernel->name << " with " << changes << " (" << to_string(trial_) << ")\n";
  }

  Problem check_next_call(const std::string& after) {
    const Problem problem = difference(call_, whole_, space_.run(call_, trial_.mode));
    return problem ? "in the call after " + after + ": " + *problem : problem;
  }

  Problem run_singly(const SpoiltCall& spoilt) {
    announce(spoilt.changes());
    for (Space* const victim : {&reference_, &space_}) {
      const Result result = victim->run(spoilt.call(), trial_.mode, spoilt.overlap());
      Problem problem = spoilt.judge(whole_, result);
      if (takes_huge_scratch(*victim, call_)) problem = "it takes scratch out of all proportion";
      if (problem) return "on " + victim->name() + ", with " + spoilt.changes() + ": " + *problem;
    }
    return check_next_call("one with " + spoilt.changes());
  }

  /// Enqueues a failure, and behind it all the spoilt calls, whose own checks then go unheard.
  Problem run_chain() {
    if (space_.is_reference()) return std::nullopt;
    announce("all of those in a deferred chain");
    Mode mode = trial_.mode;
    mode.deferred = true;
    std::list<StagedCall> staged;
    staged.emplace_back(space_, call_, mode);
    for (const SpoiltCall& spoilt : chain_) {
      staged.emplace_back(space_, spoilt.call(), mode, spoilt.overlap());
    }
    EngineBase& engine = space_.engine();
    bool all_ok = staged.front().run().ok();
    all_ok &= engine.call("hostile", [&] { engine.fail(Error::index_out_of_range); }).ok();
    for (StagedCall& call : staged) all_ok &= call.run().ok();
    const Status status = space_.wait();
    for (const StagedCall& call : staged) static_cast<void>(call.download());  // Sees stray writes.
    if (!all_ok) return "a deferred call returns an error";

    const Status first = whole_.status.ok()
                             ? Status{Error::index_out_of_range, none, none, "hostile"}
                             : whole_.status;
    if (to_string(status) != to_string(first)) {
      return "a deferred chain gives \"" + to_string(status) + "\", not \"" + to_string(first) +
             '"';
    }
    if (takes_huge_scratch(space_, call_))
      return "a deferred chain takes scratch out of all proportion";
    return check_next_call("a deferred chain");
  }

  const Trial& trial_;
  Space& reference_;
  Space& space_;
  Call call_;
  Result whole_;
  std::vector<SpoiltCall> chain_;
};

}  // namespace

FuzzReport fuzz_hostile(const Kernel& kernel, Space& space, const FuzzOptions& options) {
  FuzzReport report;
  Space reference("reference");
  space.release_scratch();
  const auto verdict = [&](const Trial& trial) { return Ordeal(trial, reference, space).run(); };
  const auto count_trial = [&] {
    ++report.cases;
    if (options.progress) options.progress(report.cases);
  };
  const auto found = Search{verdict, count_trial}.among_drawn(
      kernel, ~seed_for(kernel, options.seed), options.cases);
  if (found) report.failure = found->problem + " (" + to_string(found->trial) + ")";
  return report;
}

}  // namespace serrate::detail::harness
