// The cut's parent is the *top*. A step is *inside* if its rows descend from the top but not from
// the cut, and *below* if they descend from the cut. The *clone* of an inside step has only the
// rows that the cut's rows own. That of positions below the cut points into such a clone.
#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <serrate/plans/passes/conjunctions.hpp>
#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {
namespace {

enum class Zone : std::uint8_t { outside, inside, below };

/// Thrown where the rows of a clone cannot be found.
struct Obstacle {};

class Narrower {
 public:
  Narrower(const Plan& plan, int cut)
      : plan_(plan), cut_(cut), zones_(plan.steps.size()), is_spared_(plan.steps.size(), true) {
    for (int number = 0; number < plan.size(); ++number) {
      const int domain = plan[number].domain;
      zones_[number] = domain == no_step ? Zone::outside : zones_[domain];
      if (number == top()) zones_[number] = Zone::inside;
      if (number == cut) zones_[number] = Zone::below;
    }
  }

  /// Changes the steps below the cut that read inside ones, and that point at none themselves.
  std::optional<int> operator()(Rewriter& rewriter, int old) {
    rewriter_ = &rewriter;
    is_spared_[old] = false;
    const Step& step = plan_[old];
    const std::optional<Reach> reach = reach_of(step.action.op);
    if (zones_[old] != Zone::below || !reach || is_inside(step.target)) return std::nullopt;
    if (!is_inside(plan_[step.inputs[reach->positions]].target)) return std::nullopt;
    return rebuilt(old);
  }

  [[nodiscard]] const std::vector<bool>& is_spared() const { return is_spared_; }

  /// Whether it has spared any work on lists, or any costly arithmetic.
  [[nodiscard]] bool is_worthwhile() const {
    for (int number = 0; number < plan_.size(); ++number) {
      const Step& step = plan_[number];
      if (!is_inside(number) || !is_spared_[number] || step.stored != no_step) continue;
      const bool is_costly = step.action.function != nullptr && step.action.function->is_costly;
      if (is_costly || (step.domain != top() && !step.inputs.empty())) return true;
    }
    return false;
  }

 private:
  /// A stored domain's clone, and the positions of the clone's rows in the domain.
  struct Picked {
    int domain;
    int rows;
  };

  [[nodiscard]] int top() const { return plan_[cut_].domain; }
  [[nodiscard]] bool is_inside(int old) const {
    return old != no_step && zones_[old] == Zone::inside;
  }
  [[nodiscard]] bool is_below(int old) const {
    return old != no_step && zones_[old] == Zone::below;
  }
  int renewed(int old) { return rewriter_->renewed(old); }

  int clone(int old) {
    if (!is_inside(old) && !(is_below(old) && is_inside(plan_[old].target))) return renewed(old);
    if (const auto found = clones_.find(old); found != clones_.end()) return found->second;
    const int made = make_clone(old);
    if (plan_[old].action.is_domain) cloned_domains_.insert(made);
    return clones_[old] = made;
  }

  int make_clone(int old) {
    const Step& step = plan_[old];
    if (old == top()) return renewed(cut_);
    if (is_picks_of_cut(step)) {
      const int rows = clone(top());
      return rewriter_->add({{Op::positions}, {}, rows, rows});
    }
    if (step.action.is_domain && step.stored != no_step) return picked(old).domain;
    if (is_below(old)) return step.stored != no_step ? renewed(old) : rebuilt(old);
    if (step.stored != no_step && step.action.form == Form::offsets) {
      if (old != offsets_of(step.target)) throw Obstacle{};
      return clone(step.target);
    }
    if (is_local(old)) return rebuilt(old);
    if (step.action.form != Form::items || is_below(step.target)) throw Obstacle{};
    const int rows = picked(step.domain).rows;
    return rewriter_->gather(renewed(old), rows);
  }

  /// Whether an inside step can be made from clones: it reads other rows only at positions.
  [[nodiscard]] bool is_local(int old) const {
    const Step& step = plan_[old];
    if (step.stored != no_step || is_below(step.target)) return false;
    if (step.action.op == Op::member || step.action.op == Op::joined_items)
      return is_inside(step.inputs[0]) && is_local(step.inputs[0]);
    const std::optional<Reach> reach = reach_of(step.action.op);
    for (std::size_t place = 0; place < step.inputs.size(); ++place) {
      const int input = step.inputs[place];
      if (is_inside(plan_[input].domain) || plan_[input].action.op == Op::constant) continue;
      if (!reach || place != reach->source || is_below(input)) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_picks_of_cut(const Step& step) const {
    if (step.domain != cut_) return false;
    if (step.stored == no_step || plan_[cut_].stored == no_step) return step.action.op == Op::kept;
    return plan_.stored[step.stored].values.data == plan_.stored[plan_[cut_].stored].values.data;
  }

  /// The same step on clones. Stored positions still point into whole domains, and so read those.
  int rebuilt(int old) {
    Step step = plan_[old];
    const std::optional<Reach> reach = reach_of(step.action.op);
    step.domain = clone(step.domain);
    if (is_inside(old)) step.column = nullptr;
    bool reads_whole = false;
    if (reach && is_inside(plan_[step.inputs[reach->positions]].target)) {
      const int positions = clone(step.inputs[reach->positions]);
      reads_whole = !cloned_domains_.contains(target_of(positions));
    }
    for (std::size_t place = 0; place < step.inputs.size(); ++place) {
      int& input = step.inputs[place];
      const bool is_whole = input == top() || (reads_whole && place == reach->source);
      input = is_whole ? renewed(input) : clone(input);
    }
    if (step.action.op == Op::gather && (*rewriter_)[step.inputs[1]].action.op == Op::positions)
      return step.inputs[0];
    if (step.target != no_step) {
      const bool has_target_of_input = reach || step.action.op == Op::relabel;
      step.target = has_target_of_input ? target_of(step.inputs[reach ? reach->source : 0])
                                        : clone(step.target);
    }
    return rewriter_->add(std::move(step));
  }

  [[nodiscard]] int target_of(int number) const {
    return (*rewriter_)[number].action.is_domain ? number : (*rewriter_)[number].target;
  }

  /// The stored offsets by which a stored domain's rows are picked.
  [[nodiscard]] int offsets_of(int domain) const {
    if (!is_inside(domain) || domain == top() || plan_[domain].stored == no_step) throw Obstacle{};
    const auto found = std::ranges::find_if(plan_.steps, [&](const Step& step) {
      return step.action.op == Op::input && step.action.form == Form::offsets &&
             step.target == domain && step.domain != domain && is_inside(step.domain);
    });
    if (found == plan_.steps.end()) throw Obstacle{};
    return static_cast<int>(found - plan_.steps.begin());
  }

  Picked picked(int domain) {
    if (const auto found = picked_.find(domain); found != picked_.end()) return found->second;
    if (domain == top()) {
      const auto picks = std::ranges::find_if(
          plan_.steps, [&](const Step& step) { return is_picks_of_cut(step); });
      if (picks == plan_.steps.end()) throw Obstacle{};
      return picked_[domain] = {renewed(cut_),
                                renewed(static_cast<int>(picks - plan_.steps.begin()))};
    }
    const int old_offsets = offsets_of(domain);
    const Picked parent = picked(plan_[old_offsets].domain);
    const int offsets = renewed(old_offsets);
    const int lists = rewriter_->add({{Op::picked_offsets, {}, Form::offsets, true},
                                      {offsets, parent.rows},
                                      parent.domain,
                                      no_step,
                                      plan_[domain].degree});
    const int rows =
        rewriter_->add({{Op::picked_items}, {lists, offsets, parent.rows}, lists, renewed(domain)});
    return picked_[domain] = {lists, rows};
  }

  const Plan& plan_;
  int cut_;
  Rewriter* rewriter_ = nullptr;
  std::vector<Zone> zones_;
  std::vector<bool> is_spared_;
  std::unordered_map<int, int> clones_;
  std::unordered_map<int, Picked> picked_;
  std::unordered_set<int> cloned_domains_;
};

/// Rewrites the plan, and says how, if that spares work.
std::optional<Narrowing> try_cut(Plan& plan, int cut, double most_share) {
  const double share = plan.share_of(cut, plan[cut].domain).value_or(1);
  if (share >= most_share) return std::nullopt;
  Plan narrowed = plan;
  Narrower narrower(plan, cut);
  try {
    Rewriter::rewrite(narrowed, std::ref(narrower));
  } catch (const Obstacle&) {
    return std::nullopt;
  }
  if ((most_share <= 1 && !narrower.is_worthwhile()) || first_misfit(narrowed) != no_step)
    return std::nullopt;
  plan = std::move(narrowed);
  return Narrowing{share, narrower.is_spared()};
}

}  // namespace

Narrowing narrow_to_cut(Plan& plan, double most_share) {
  if (most_share == 0) return {};
  for (int cut = 0; cut < plan.size(); ++cut) {
    const Op op = plan[cut].action.op;
    if (op != Op::selection && op != Op::stored_selection) continue;
    if (std::optional<Narrowing> narrowing = try_cut(plan, cut, most_share))
      return std::move(*narrowing);
  }
  for (const int mask : stored_conjuncts(plan)) {
    Plan changed = plan;
    if (std::optional<Narrowing> narrowing =
            try_cut(changed, short_circuit(changed, mask), most_share)) {
      plan = std::move(changed);
      return std::move(*narrowing);
    }
  }
  return {};
}

}  // namespace serrate::detail::plans
