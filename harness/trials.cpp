#include <serrate/harness/trials.hpp>

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <exception>
#include <stdexcept>
#include <unordered_map>
#include <vector>

namespace serrate::detail::harness {
namespace {

/// A trial's seed also chooses its variant and its poison.
Trial seeded(const Kernel& kernel, const Specialisation& specialisation, std::uint64_t seed) {
  Random random(~seed);
  Trial trial{&kernel, &specialisation, {.seed = seed}, {}};
  const std::vector<std::string>& variants = generator_of(kernel).variants;
  if (!variants.empty()) trial.recipe.variant = variants[random.below(count_of(variants))];
  // One is a negative number and one a positive, since a minimum or a maximum would hide either.
  trial.mode.poison = random.pick<std::uint8_t>({0xa5, 0x5a});
  return trial;
}

rc::Gen<Trial> drawn_trials(const Kernel& kernel, const Specialisation& specialisation) {
  namespace gen = rc::gen;
  const auto up_to = [](Index most) { return gen::inRange<Index>(0, most + 1); };
  const auto sizes = gen::mapcat(
      gen::weightedElement<Index>({{20, 5}, {30, 20}, {30, 100}, {15, 700}, {5, 5000}}), up_to);
  const auto faults =
      kernel.errors.empty()
          ? gen::just(0)
          : gen::weightedElement<int>({{8, 0}, {4, 1}, {2, 2}, {1, 4}, {1, 30}, {1, 400}});
  const auto shapes = gen::weightedElement<Shape>({{4, Shape::short_lists},
                                                   {2, Shape::medium_lists},
                                                   {1, Shape::long_lists},
                                                   {3, Shape::skewed},
                                                   {1, Shape::one}});
  const auto assemble = [&](std::uint64_t seed, Index size, Shape shape, int planted, Index mode) {
    Trial trial = seeded(kernel, specialisation, seed);
    trial.recipe.size = size;
    trial.recipe.shape = shape;
    trial.recipe.faults = planted;
    trial.mode = {(mode & 1) != 0, (mode & 2) != 0, (mode & 4) != 0, (mode & 8) != 0,
                  trial.mode.poison};
    return trial;
  };
  return gen::resize(rc::kNominalSize, gen::apply(assemble, gen::arbitrary<std::uint64_t>(), sizes,
                                                  shapes, faults, up_to(15)));
}

/// Simpler trials, the smallest first. A smaller size gives other data, so several seeds are tried.
rc::Seq<Trial> simpler_trials(const Trial& trial) {
  std::vector<Trial> all;
  const Index size = trial.recipe.size;
  const auto add_size = [&](Index smaller) {
    for (std::uint64_t k = 0; k < (smaller < 1000 ? 16 : 1); ++k) {
      all.push_back(trial);
      all.back().recipe.size = smaller;
      all.back().recipe.seed += k;
    }
  };
  for (Index smaller = 0; smaller < size / 2; smaller += 1 + smaller / 2) add_size(smaller);
  for (Index step = (size + 1) / 2; step > 0; step /= 2) add_size(size - step);
  for (int faults = 0; faults < lesser(trial.recipe.faults, 3); ++faults) {
    all.emplace_back(trial).recipe.faults = faults;
  }
  for (bool Mode::*const flag :
       {&Mode::portable, &Mode::forced, &Mode::deferred, &Mode::misaligned}) {
    if (trial.mode.*flag) all.emplace_back(trial).mode.*flag = false;
  }
  return rc::seq::fromContainer(std::move(all));
}

std::optional<Counterexample> check(const Search& search, const rc::Gen<Trial>& trials,
                                    std::uint64_t seed, int count) {
  const rc::Gen<Trial> shrinking = rc::gen::shrink(rc::gen::noShrink(trials), &simpler_trials);
  // Shrinking goes on from each trial that fails, so the last of those is the smallest.
  std::optional<Counterexample> last;
  std::exception_ptr interruption;
  const auto property = [&] {
    const Trial trial = *shrinking;
    if (interruption) return true;
    std::optional<std::string> problem;
    try {
      problem = search.verdict(trial);
    } catch (const std::exception& error) {
      problem = error.what();
    }
    try {
      if (!last) search.count_trial();
    } catch (...) {
      interruption = std::current_exception();  // RapidCheck would take it for a failure.
    }
    if (problem) last = {trial, *problem};
    return !problem;
  };
  // `rc::check` takes its seed from the environment, once for the process, and prints.
  rc::detail::TestParams parameters;
  parameters.seed = seed;
  parameters.maxSuccess = count;
  rc::detail::TestListenerAdapter silence;
  const std::unordered_map<std::string, rc::detail::Reproduce> no_reproductions;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters,
                                                silence, no_reproductions);
  if (interruption) std::rethrow_exception(interruption);
  if (!last && !result.is<rc::detail::SuccessResult>()) {
    throw std::logic_error("RapidCheck could not draw a trial");
  }
  return last;
}

}  // namespace

std::string to_string(const Trial& trial) {
  const Recipe& recipe = trial.recipe;
  std::string text = describe_types(*trial.kernel, *trial.specialisation);
  text += (text.empty() ? "seed " : "; seed ") + std::to_string(recipe.seed);
  text += ", size " + std::to_string(recipe.size) + ", " + std::string(name_of(recipe.shape));
  if (!recipe.variant.empty()) text += ", " + recipe.variant;
  text += ", " + std::to_string(recipe.faults) + (recipe.faults == 1 ? " fault; " : " faults; ");
  return text + to_string(trial.mode);
}

std::optional<Counterexample> Search::among_drawn(const Kernel& kernel, std::uint64_t seed,
                                                  Index count) const {
  static_cast<void>(generator_of(kernel));  // Throws here, and not inside RapidCheck.
  constexpr Index batch = 1 << 20;
  Random random(seed);
  Index specialisations = count_of(kernel.specialisations);
  for (const Specialisation& specialisation : kernel.specialisations) {
    const Index share = divide_up(greater(count, 0), specialisations--);
    count -= share;
    const rc::Gen<Trial> trials = drawn_trials(kernel, specialisation);
    for (Index left = share; left > 0; left -= batch) {
      auto found = check(*this, trials, random.bits(), static_cast<int>(lesser(left, batch)));
      if (found) return found;
    }
  }
  return std::nullopt;
}

std::optional<Counterexample> Search::from(const Trial& trial) const {
  return check(*this, rc::gen::just(trial), 0, 1);
}

std::uint64_t seed_for(const Kernel& kernel, std::uint64_t seed) {
  for (const unsigned char letter : kernel.name) seed = Random(seed).bits() + letter;
  return seed;
}

Trial trial_of_size(const Kernel& kernel, Index size, Random& random) {
  const Index specialisation = random.below(count_of(kernel.specialisations));
  Trial trial = seeded(kernel, kernel.specialisations[specialisation], random.bits());
  trial.recipe.size = size;
  trial.recipe.shape = all_shapes[random.below(count_of(all_shapes))];
  trial.mode.portable = random.chance(0.3);
  trial.mode.deferred = random.chance(0.5);
  trial.mode.misaligned = random.chance(0.5);
  return trial;
}

}  // namespace serrate::detail::harness
