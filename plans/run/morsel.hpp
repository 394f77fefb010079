// Takes some of the root's rows through all steps of a plan.
#pragma once

#include <cstddef>
#include <vector>

#include <serrate/kernels/primitives/common/lists.hpp>
#include <serrate/plans/run/place.hpp>
#include <serrate/plans/run/stages.hpp>
#include <serrate/plans/run/stretches.hpp>

namespace serrate::detail::plans {

/// A plan that is ready to run.
struct Program {
  const Plan& plan;
  const Place& place;
  std::vector<Stage> stages;
  std::vector<Stretch> whole;
  std::vector<bool> is_only_picked;  ///< From `find_only_picked`.
};

/// Offsets are int64 in a morsel, whatever an input stores.
inline Item item_of(const Step& step) {
  return step.action.form == Form::offsets ? Item{} : step.action.item;
}

/// What a morsel leaves.
struct Piece {
  Range rows{};
  std::vector<Buffer> values;  ///< For each output.
  std::vector<Index> sizes;    ///< For each step that is a domain.
  std::size_t bytes = 0;       ///< Of the values.
  std::size_t peak_bytes = 0;  ///< The most that the morsel held at once.
  bool can_be_result = false;  ///< Whether it has all rows, in memory that a result may have.
};

/// Thrown before a morsel passes its limit.
struct TooLarge {
  std::size_t bytes;
};

class Morsel {
 public:
  Morsel(const Program& program, const Worker& worker);

  /// Throws `TooLarge`, `Failure` or std::bad_alloc, and can then run other rows.
  Piece run(Range rows, std::size_t most_bytes);

  /// For each step, the watched exceptions that it has raised in all morsels so far.
  [[nodiscard]] const std::vector<int>& raised() const { return raised_; }

  // What the steps in steps.cpp use.

  [[nodiscard]] EngineBase& engine() const { return *worker_.engine; }
  [[nodiscard]] Index size_of(int domain) const { return stretches_[domain].size; }
  [[nodiscard]] Index size_of_target(int step) const { return size_of(plan_.target_of(step)); }
  void set_size(int domain, Index size);
  [[nodiscard]] Items items_of(int step) const;

  /// By how much a step's offsets exceed the morsel's positions. Only picked ones do.
  [[nodiscard]] Index excess_of(int step) const { return excesses_[step]; }

  /// New values for a step: one for each row, or as many as its form or `count` says.
  Items make(int step);
  Items make(int step, Index count);

  /// Gives a step a part of another's values.
  void share(int step, int other, Index first, Index count);

  /// Items that last until the step ends.
  Items temporary(Index count, Item item = {});

  void note_raised(int step, int exceptions) { raised_[step] |= exceptions; }

 private:
  [[nodiscard]] bool has_all_rows() const { return rows_.end - rows_.begin == plan_.rows; }
  void run_step(int number);
  void read_input(int number);
  void run_chain(const Stage& stage);
  Buffer allocate(Index count, Item item);
  void hold(int step, std::size_t bytes);

  const Program& program_;
  const Plan& plan_;
  const Worker& worker_;
  std::vector<Buffer> values_;
  std::vector<Buffer> temporaries_;
  std::vector<Stretch> stretches_;
  std::vector<Index> excesses_;
  std::vector<std::size_t> held_;
  std::vector<int> raised_;
  Range rows_{};
  std::size_t bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  std::size_t most_bytes_ = 0;
};

/// Runs a step that is neither an input nor a placed domain.
void run_kernels(Morsel& morsel, const Step& step, int number);

/// Runs a step of `Op::apply` by its function's loop.
void run_loop(Morsel& morsel, const Plan& plan, int number);

}  // namespace serrate::detail::plans
