#include <serrate/plans/run/stages.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace serrate::detail::plans {
namespace {

void note_freed(const Plan& plan, std::vector<Stage>& stages) {
  std::vector<int> last_stage(plan.steps.size());
  for (int stage = 0; stage < static_cast<int>(stages.size()); ++stage) {
    for (const int step : stages[stage].steps) {
      last_stage[step] = stage;
      for (const int input : plan[step].inputs) last_stage[input] = stage;
    }
  }
  for (const Output& output : plan.outputs) {
    if (output.need != Need::run) last_stage[output.step] = no_step;
  }
  for (int step = 0; step < plan.size(); ++step) {
    if (last_stage[step] != no_step) stages[last_stage[step]].freed.push_back(step);
  }
}

/// For each step, how many launches must follow it.
std::vector<int> find_depths(const Plan& plan) {
  std::vector<int> depths(plan.steps.size());
  for (int reader = plan.size() - 1; reader >= 0; --reader) {
    const Step& step = plan[reader];
    const auto precede = [&](int other, bool is_in_chain) {
      if (other != no_step)
        depths[other] = std::max(depths[other], depths[reader] + (is_in_chain ? 0 : 1));
    };
    precede(step.domain, false);
    precede(step.target, false);
    for (std::size_t place = 0; place < step.inputs.size(); ++place) {
      const int input = step.inputs[place];
      precede(input, can_chain(step) && can_chain(plan[input]) && reads_by_row(step, place));
    }
  }
  return depths;
}

/// Steps that are too many for one chain make several.
void add_chains(const Plan& plan, std::span<const int> steps, std::vector<Stage>& stages) {
  if (auto chain = compile_chain(plan, steps)) {
    stages.push_back({{steps.begin(), steps.end()}, std::move(chain)});
    return;
  }
  add_chains(plan, steps.first(steps.size() / 2), stages);
  add_chains(plan, steps.subspan(steps.size() / 2), stages);
}

}  // namespace

std::vector<Stage> stages_by_steps(const Plan& plan) {
  std::vector<Stage> stages;
  stages.reserve(plan.steps.size());
  for (int step = 0; step < plan.size(); ++step) stages.push_back({{step}});
  note_freed(plan, stages);
  return stages;
}

std::vector<Stage> stages_by_chains(const Plan& plan) {
  const std::vector<int> depths = find_depths(plan);
  std::map<std::pair<int, int>, std::vector<int>> groups;
  for (int step = 0; step < plan.size(); ++step) {
    groups[{-depths[step], can_chain(plan[step]) ? plan[step].domain : no_step}].push_back(step);
  }
  std::vector<Stage> stages;
  for (const auto& [key, steps] : groups) {
    if (key.second != no_step) {
      add_chains(plan, steps, stages);
    } else {
      for (const int step : steps) stages.push_back({{step}});
    }
  }
  note_freed(plan, stages);
  return stages;
}

}  // namespace serrate::detail::plans
