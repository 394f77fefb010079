// The columns that have been recorded. One thread at a time may use a graph and its columns, but
// any may drop a column meanwhile. A run works on a `Plan`, which is a copy.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include <serrate/plans/action.hpp>
#include <serrate/plans/fingerprint.hpp>

namespace serrate::detail::plans {

class Graph;
struct Column;
using ColumnPtr = std::shared_ptr<Column>;

/// A step of the graph: a column, a domain, or both. It lives while something refers to it.
struct Column : std::enable_shared_from_this<Column> {
  Action action;
  std::vector<ColumnPtr> inputs;  ///< Dropped once it is stored.
  ColumnPtr domain;               ///< Of a domain, the parent. Null for a root, constant or table.
  ColumnPtr other_target;         ///< The target, unless that is the column itself.
  std::shared_ptr<const Function> function;

  /// Of a domain: its rows grow as this power of the lists' lengths. Events have 0, jets 1, and
  /// pairs of jets 2. Positions repeat items if their domain has a higher degree than their target.
  int degree = 0;
  std::optional<Index> length;  ///< Of a domain, once it is known.
  Index origin = 0;             ///< The first offset of an input's lists, known with `length`.

  std::optional<Index> flags_set;  ///< Of a mask, once a run has counted them.

  /// Of a mask that is not stored yet: see preselection.hpp.
  struct Preselection {
    ColumnPtr mask;
    std::shared_ptr<const Function> both;
  } preselection;

  std::shared_ptr<void> source;  ///< What an input is loaded from.
  std::optional<Buffer> values;  ///< Of a selection, the kept positions.
  double passes = 0;             ///< How often runs have made its rows for a live column.
  bool has_passed = false;       ///< Of a check without values.
  int mark = 0;                  ///< The caller's own.

  std::shared_ptr<Graph> graph;
  Fingerprint key;       ///< By which the graph finds it.
  Fingerprint identity;  ///< What later steps know it by. That of an input is never used again.

  Column() = default;
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  ~Column();

  [[nodiscard]] Column* target() { return action.is_domain ? this : other_target.get(); }

  /// The column that has this one's `values`.
  [[nodiscard]] Column& holder() { return action.op == Op::kept ? *domain : *this; }

  /// Of a domain: whether a morsel can find its stretch of rows without running a step.
  [[nodiscard]] bool is_placed() const;

  /// Whether a plan can take its values as they are.
  [[nodiscard]] bool is_stored();

  /// Whether no step need run for it: it has passed, is placed or is stored.
  [[nodiscard]] bool is_ready() {
    return has_passed || (action.is_domain ? is_placed() : is_stored());
  }
};

class Graph : public std::enable_shared_from_this<Graph> {
 public:
  /// Without `shares_arithmetic`, equal steps that make no domain are recorded twice.
  explicit Graph(bool shares_arithmetic) : shares_arithmetic_(shares_arithmetic) {}

  /// The column that does that, which is new unless there is one.
  ColumnPtr step(const Action& action, std::vector<ColumnPtr> inputs, Column* domain,
                 Column* target = nullptr);

  /// Later steps will not be taken for this one.
  void forget(Column& column);

  /// The columns that have values in that memory.
  [[nodiscard]] std::vector<ColumnPtr> readers(const std::byte* begin, const std::byte* end) const;

  /// The inputs that have no values yet.
  [[nodiscard]] std::vector<ColumnPtr> unloaded() const;

  /// Of the inputs that do not have that mark.
  [[nodiscard]] std::size_t input_bytes(int ignored_mark) const;

  [[nodiscard]] std::size_t size() const;

 private:
  friend struct Column;

  /// The living columns of which `is_wanted` holds.
  template <class Predicate>
  std::vector<ColumnPtr> columns_where(const Predicate& is_wanted) const;

  mutable std::mutex mutex_;  ///< Of `columns_`. No column may die under it.
  std::unordered_map<Fingerprint, Column*, Fingerprint::Hash> columns_;
  bool shares_arithmetic_;
};

}  // namespace serrate::detail::plans
