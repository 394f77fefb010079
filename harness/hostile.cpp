// Fuzzing outside the contracts, the same for every kernel.
#include <algorithm>

#include <serrate/harness/comparison.hpp>
#include <serrate/harness/draws.hpp>
#include <serrate/harness/fuzz.hpp>
#include <serrate/harness/trials.hpp>

namespace serrate::detail::harness {
namespace {

enum class Damage : std::uint8_t { short_outputs, short_inputs, wild_values };

/// A generated call with some of its arguments changed.
class SpoiltCall {
 public:
  SpoiltCall(Call call, std::uint64_t seed) : call_(std::move(call)), random_(seed) {
    damage_ = random_.pick(
        {Damage::short_outputs, Damage::short_inputs, Damage::wild_values, Damage::wild_values});
    for (Index k = random_.pick<Index>({1, 1, 2, 4}); k > 0; --k) {
      if (damage_ == Damage::wild_values && random_.chance(0.85)) {
        plant_wild_values();
      } else {
        shorten();
      }
    }
  }

  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] const std::string& changes() const { return changes_; }

  /// What is wrong with `result`, given the reference's result for the unspoilt call.
  [[nodiscard]] std::optional<std::string> judge(const Result& whole, const Result& result) const {
    if (result.status.error == Error::out_of_memory) return "it asks for too much scratch";
    if (damage_ == Damage::wild_values || excused_) return std::nullopt;
    if (!whole.status.ok()) {
      if (damage_ == Damage::short_outputs) return difference(call_, whole, result);
      if (!result.status.ok()) return std::nullopt;
      return "short inputs turn an error into a success";
    }
    if (!result.status.ok()) return std::nullopt;

    Result kept = whole;
    for (std::size_t k = 0; k < kept.outputs.size(); ++k) {
      for (std::size_t row = 0; row < kept.outputs[k].size(); ++row) {
        const std::vector<Buffer>& rows = call_.values[k].rows;
        const Index size = row < rows.size() ? rows[row].size() : 0;
        Buffer& output = kept.outputs[k][row];
        const bool checked = !call_.values[k].unchecked && !is_read(role_of(k));
        for (Index i = size; checked && i < output.size(); ++i) {
          if (!output.holds_poison(i, whole.poison)) return "it succeeds with its result cut short";
        }
        output.truncate(size);
      }
    }
    const std::optional<std::string> problem = difference(call_, kept, result);
    return problem ? "it succeeds with another result: " + *problem : problem;
  }

 private:
  [[nodiscard]] Role role_of(std::size_t k) const {
    return call_.specialisation->parameters[k].role;
  }

  /// One of the parameters that have rows and are `eligible`.
  template <class Predicate>
  std::optional<std::size_t> pick_parameter(const Predicate& eligible) {
    std::vector<std::size_t> choices;
    for (std::size_t k = 0; k < call_.values.size(); ++k) {
      const std::vector<Buffer>& rows = call_.values[k].rows;
      if (!rows.empty() && eligible(role_of(k), rows.front().type())) choices.push_back(k);
    }
    if (choices.empty()) return std::nullopt;
    return choices[random_.below(count_of(choices))];
  }

  void note(std::size_t k, const std::string& change) {
    changes_ += (changes_.empty() ? "" : ", ") + call_.kernel->parameter_names[k] + change;
  }

  void shorten() {
    const auto k = pick_parameter([this](Role role, Type /*type*/) {
      if (role == Role::scalar) return false;
      return damage_ == Damage::wild_values || is_read(role) == (damage_ == Damage::short_inputs);
    });
    if (!k) return;
    Value& value = call_.values[*k];
    excused_ = excused_ || value.may_be_short;
    const Index row = random_.below(count_of(value.rows));
    if (is_table(role_of(*k)) && random_.chance(0.3)) {
      value.rows.resize(row);
      return note(*k, " cut to " + std::to_string(row) + " rows");
    }
    Buffer& buffer = value.rows[row];
    const Index size = buffer.size();
    buffer.truncate(random_.pick<Index>({0, size - 1, size - 1, random_.below(size)}));
    note(*k, " cut from " + std::to_string(size) + " to " + std::to_string(buffer.size()));
  }

  void plant_wild_values() {
    const auto k = pick_parameter(
        [](Role role, Type type) { return is_read(role) && !catalog::is_floating(type); });
    if (!k) return;
    std::vector<Buffer>& rows = call_.values[*k].rows;
    Buffer& buffer = rows[random_.below(count_of(rows))];
    const Index size = buffer.size();
    const bool is_scalar = role_of(*k) == Role::scalar;
    const Index count = lesser(size, random_.pick<Index>({1, 1, 1, 3, size}));
    const bool alternate = random_.chance(0.5);
    for (Index n = 0; n < count; ++n) {
      const Index i = count == size ? n : random_.pick<Index>({0, size - 1, random_.below(size)});
      if (buffer.type() == Type::boolean && !is_scalar) {
        buffer.data()[i] = static_cast<std::byte>(random_.bits());
      } else if (count > 3 && alternate) {
        // Every other list is reversed, and the others overlap.
        buffer.set_integer(i, n % 2 == 0 ? 0 : buffer.integer(size - 1));
      } else {
        const Index near = wrapping_add(buffer.integer(i), random_.between(-3, 3));
        const Index extreme = draw_extreme(random_, buffer.type());
        buffer.set_integer(i,
                           random_.pick({extreme, extreme, near, random_.between(-3, 2 * size)}));
      }
      if (count <= 3)
        note(*k, (is_scalar ? "" : "[" + std::to_string(i) + "]") + " = " + buffer.text(i));
    }
    if (count > 3) note(*k, " wild throughout");
  }

  Call call_;
  Random random_;
  Damage damage_;
  bool excused_ = false;
  std::string changes_;
};

/// A call may take scratch in proportion to its buffers, and not to the values in them.
bool takes_huge_scratch(Space& space, const Call& call) {
  constexpr Index allowance = Index{1} << 26;
  if (static_cast<Index>(space.scratch_peak()) <= allowance + 64 * bytes_held(call)) return false;
  space.release_scratch();
  return true;
}

}  // namespace

FuzzReport fuzz_hostile(const Kernel& kernel, Space& space, const FuzzOptions& options) {
  FuzzReport report;
  Space reference("reference");
  space.release_scratch();
  const auto verdict = [&](const Trial& trial) -> std::optional<std::string> {
    const Call call = trial.call();
    const Result whole = reference.run(call, trial.mode);
    const SpoiltCall spoilt(call, ~trial.recipe.seed);
    for (Space* const victim : {&reference, &space}) {
      auto problem = spoilt.judge(whole, victim->run(spoilt.call(), trial.mode));
      if (takes_huge_scratch(*victim, call)) problem = "it takes scratch out of all proportion";
      if (problem) return "on " + victim->name() + ", with " + spoilt.changes() + ": " + *problem;
    }
    const auto problem = difference(call, whole, space.run(call, trial.mode));
    return problem ? "in the call after one with " + spoilt.changes() + ": " + *problem : problem;
  };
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
