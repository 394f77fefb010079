// A generator makes one kernel's arguments from a recipe, for fuzzing and for benchmarks. It is
// compiled once for all types: it works in `Index`, and a `Draft` converts to each parameter's
// type. draws.hpp has the usual ingredients, and generators/lists.cpp is an example.
//
// Fuzzing holds a generator to these rules:
// - It sets every parameter, and draws only from `draft.random()`.
// - With no faults in the recipe, the reference succeeds.
// - With faults, the reference succeeds or returns an error of the catalog line; over many recipes,
//   each of them. It never returns Error::out_of_bounds: buffers are spoilt by the hostile fuzzing.
// - Its buffers stay within a small multiple of the recipe's size, plus a constant.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/harness/random.hpp>
#include <serrate/harness/values.hpp>

namespace serrate::detail::harness {

using Integers = std::vector<Index>;
using Flags = std::vector<std::uint8_t>;

/// How long lists are.
enum class Shape : std::uint8_t {
  short_lists,   ///< Poisson, mean 3.
  medium_lists,  ///< Poisson, mean 40.
  long_lists,    ///< Poisson, mean 1000.
  skewed,        ///< Pareto with exponent 1.1, less 1, rounded down.
  one,           ///< One list holds every item.
};

inline const std::vector<Shape> all_shapes = {Shape::short_lists, Shape::medium_lists,
                                              Shape::long_lists, Shape::skewed, Shape::one};

/// "short", "medium", "long", "skewed" or "one".
std::string_view name_of(Shape shape);

enum class Purpose : std::uint8_t {
  fuzz,       ///< Every oddity that the contract defines.
  benchmark,  ///< Valid and realistic, with buffers of exactly the needed sizes.
};

/// All that determines a generated call, beside its specialisation.
struct Recipe {
  std::uint64_t seed = 0;
  Index size = 0;  ///< Counts what the generator's `Work` says.
  Shape shape = Shape::short_lists;
  int faults = 0;  ///< How many to plant. Always 0 for a kernel without errors.
  Purpose purpose = Purpose::fuzz;
  std::string variant{};  ///< One of the generator's, or empty if it has none.
};

/// Whether fuzzing may give a buffer more items than the kernel needs.
enum class Fit : std::uint8_t { loose, exact };

/// A call being written. Parameters go by their names in the catalog; a wrong name or role throws
/// std::logic_error. Integers are truncated to the parameter's type.
class Draft {
 public:
  /// In a draft for `size_counts_lists`, `draw_lengths` makes `size` lists and not `size` items.
  Draft(const Kernel& kernel, const Specialisation& specialisation, Recipe recipe,
        bool size_counts_lists);

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] Index size() const { return recipe_.size; }
  [[nodiscard]] bool size_counts_lists() const { return size_counts_lists_; }
  [[nodiscard]] bool fuzzing() const { return recipe_.purpose == Purpose::fuzz; }
  [[nodiscard]] const std::string& kernel_name() const { return call_.kernel->name; }
  Random& random() { return random_; }

  /// Whether the name of the recipe's variant contains `word`.
  [[nodiscard]] bool variant_has(std::string_view word) const;

  /// True with that probability when fuzzing, and never in a benchmark.
  bool sometimes(double probability = 0.25) { return fuzzing() && random_.chance(probability); }

  /// `usual` in a benchmark, and from `low` to `high` inclusive when fuzzing.
  Index vary(Index usual, Index low, Index high) {
    return fuzzing() ? random_.between(low, high) : usual;
  }

  /// Whether the kernel has such a parameter, for a generator that serves several kernels.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] bool is_scalar(std::string_view name) const;
  [[nodiscard]] Type type(std::string_view name) const;
  [[nodiscard]] Index lowest(std::string_view name) const { return lowest_of(type(name)); }
  [[nodiscard]] Index highest(std::string_view name) const { return highest_of(type(name)); }
  [[nodiscard]] bool is_signed(std::string_view name) const { return lowest(name) < 0; }

  /// An integer or bool scalar; `real_scalar` sets a floating one.
  void scalar(std::string_view name, Index value);
  void real_scalar(std::string_view name, double value);

  /// An input or in/out buffer. The result, which may be longer, can be edited until `finish`.
  Buffer& input(std::string_view name, const Integers& values, Fit fit = Fit::loose);
  Buffer& input(std::string_view name, const Flags& values, Fit fit = Fit::loose);

  /// An input, in/out buffer or scalar whose items already have the parameter's type.
  Buffer& input(std::string_view name, Buffer values, Fit fit = Fit::loose);
  void input_table(std::string_view name, const std::vector<Integers>& rows);

  /// An output, by the items that the kernel needs. Slots beyond those must stay untouched.
  void output(std::string_view name, Index extent, Fit fit = Fit::loose);
  void output_table(std::string_view name, Index rows, Index extent);

  /// Lets each of the first `count` items of a floating output differ from the reference's by
  /// `bound(i)`; see tolerances.hpp. Does nothing in a benchmark.
  void tolerate(std::string_view name, Index count, const std::function<double(Index)>& bound);

  /// Leaves an output out of comparisons.
  void unchecked(std::string_view name) { value(name).unchecked = true; }

  /// Tells the hostile fuzzing that the contract lets a call succeed with this buffer cut short.
  void may_be_short(std::string_view name) { value(name).may_be_short = true; }

  /// For the byte count: the kernel must read or write so many items of this buffer, and not each
  /// once. For a buffer that is gathered from, partly needed, partly written or never read.
  void moves(std::string_view name, Index items) { value(name).moved = items; }

  /// The finished call. Throws std::logic_error if a parameter was not set.
  Call finish() &&;

 private:
  [[nodiscard]] std::size_t place_of(std::string_view name) const;
  Value& value(std::string_view name) { return call_.values[place_of(name)]; }
  std::vector<Buffer>& rows_to_set(std::string_view name, std::initializer_list<Role> roles);
  Index slack(Fit fit);

  Call call_;
  Recipe recipe_;
  bool size_counts_lists_;
  Random random_;
  std::vector<bool> is_set_;
};

/// What a kernel iterates over. A recipe's size counts that.
enum class Work : std::uint8_t {
  flat,      ///< Items that are not in lists of varying length. Benchmarks have no shape.
  lists,     ///< Lists, through their offsets alone. Benchmarks are short and skewed.
  items,     ///< The items of lists. Benchmarks have all five shapes.
  constant,  ///< Nothing: the work does not grow with the input.
};

/// What a benchmark's time is held against.
enum class Judge : std::uint8_t {
  copy,     ///< The bandwidth of a copy.
  peers,    ///< Other libraries: sorts, and gathers in shuffled order.
  nothing,  ///< A serial chain, or work that does not grow.
};

/// Variants that draws.hpp understands. Others mean what their generator makes of them.
inline const std::vector<std::string> missing_rates = {"10%", "50%"};
inline const std::vector<std::string> carry_orders = {"ordered", "shuffled"};

/// A variant that users really have and on which a sequential loop is at its fastest, because it
/// stops early or its branches are predictable. Benchmarks time it, and fuzzing never draws it.
struct BestCase {
  std::string variant;
  std::vector<Shape> shapes{};  ///< Those to benchmark, if not all of the generator's.
};

/// Best cases that draws.hpp understands. Every generator with the variant "10%" has the first.
inline const BestCase none_missing{"none missing"};
inline const BestCase equal_lengths{"equal lengths", {Shape::short_lists}};
inline const BestCase tags_in_runs{"tags in runs"};
inline const BestCase ascending_items{"ascending"};
inline const BestCase descending_items{"descending"};

struct Generator {
  std::string_view kernel;  ///< Its name in the catalog.
  std::function<void(Draft&)> write;
  Work work = Work::flat;
  std::vector<std::string> variants{};  ///< Each is a benchmark of its own.
  Judge judge = Judge::copy;
  std::vector<Shape> shapes{};  ///< Those to benchmark, if not the ones that `work` implies.
  std::vector<BestCase> best_cases{};
};

inline Generator with_best(Generator generator, const std::vector<BestCase>& cases) {
  generator.best_cases = cases;
  return generator;
}

/// A static one of these enters a family's generators.
struct Generators {
  Generators(std::initializer_list<Generator> generators);
};

/// Every generator, in no particular order.
const std::vector<Generator>& generators();

/// The kernel's generator. Throws std::logic_error if it has none.
const Generator& generator_of(const Kernel& kernel);

/// Runs the kernel's generator. Several threads may do so at once.
Call generate(const Kernel& kernel, const Specialisation& specialisation, const Recipe& recipe);

/// One benchmark of a kernel.
struct Scenario {
  std::optional<Shape> shape;
  std::string variant;
  Judge judge;

  [[nodiscard]] Recipe recipe(std::uint64_t seed, Index size) const {
    return {seed, size, shape.value_or(Shape::short_lists), 0, Purpose::benchmark, variant};
  }
};

/// Each shape that applies, in each variant. Peers judge a variant with "shuffled" in its name.
std::vector<Scenario> scenarios(const Kernel& kernel);

/// Each shape that applies, in each best case. Peers judge them.
std::vector<Scenario> best_scenarios(const Kernel& kernel);

}  // namespace serrate::detail::harness
