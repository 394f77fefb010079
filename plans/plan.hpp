// The steps that one run takes, in order. A plan refers to steps by their numbers.
#pragma once

#include <string>
#include <vector>

#include <serrate/plans/graph.hpp>

namespace serrate::detail::plans {

inline constexpr int no_step = -1;

struct Step {
  Action action;
  std::vector<int> inputs{};
  int domain = no_step;
  int target = no_step;  ///< `no_step` too for offsets that are their own.
  int degree = 0;
  int stored = no_step;         ///< Its place in `Plan::stored`.
  Column* column = nullptr;     ///< Of a domain, the one in the graph, which learns its length.
  bool is_speculative = false;  ///< Whether it computes rows that the recorded step did not.
};

/// Values that a plan reads.
struct Stored {
  Buffer values;
  bool is_content = false;        ///< Whether its items begin at their domain's origin.
  bool has_origin = false;        ///< Whether its offsets begin at their target's.
  std::optional<Index> length{};  ///< These three are those of `Column`.
  Index origin = 0;
  std::optional<Index> flags_set{};
};

enum class Need : std::uint8_t {
  values,  ///< The caller wants them.
  spare,   ///< A later run may; they are dropped if there are too many.
  again,   ///< Runs have had to make them again, so they are kept however many they are.
  run,     ///< It is a check, or a domain whose length is wanted.
};

struct Output {
  int step;
  Column* column;
  Need need;
};

struct Plan {
  Index rows = 0;  ///< Of its root.
  std::vector<Step> steps;
  std::vector<Output> outputs;
  std::vector<Stored> stored;
  std::vector<ColumnPtr> columns;  ///< Keeps alive all that the steps point to.

  const Step& operator[](int number) const { return steps[static_cast<std::size_t>(number)]; }
  [[nodiscard]] int size() const { return static_cast<int>(steps.size()); }

  [[nodiscard]] int target_of(int number) const {
    return (*this)[number].action.is_domain ? number : (*this)[number].target;
  }

  /// Whether a column of positions is likely to be longer than its target.
  [[nodiscard]] bool repeats(int positions) const {
    const Step& step = (*this)[positions];
    return step.target != no_step && (*this)[step.domain].degree > (*this)[step.target].degree;
  }

  /// Of a stored mask, if a run has counted them.
  [[nodiscard]] std::optional<Index> flags_set(int mask) const;

  /// Of a domain, if a run has found it.
  [[nodiscard]] std::optional<Index> length_of(int domain) const;

  /// The length of one domain over that of another, if runs have found both.
  [[nodiscard]] std::optional<double> share_of(int part, int whole) const;
};

/// The first step that precedes what it reads, or whose domains do not fit; or `no_step`.
int first_misfit(const Plan& plan);

/// One line for each step, such as "%5 = greater(%3, 40)    bool for each of %2".
std::string to_string(const Plan& plan);

}  // namespace serrate::detail::plans
