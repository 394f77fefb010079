// Calls outside the contracts, made in the same ways for every kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <serrate/harness/random.hpp>
#include <serrate/harness/space.hpp>

namespace serrate::detail::harness {

enum class Damage : std::uint8_t {
  short_outputs,  ///< Buffers, rows of tables and tables are cut, also to nothing.
  short_inputs,
  wild_values,    ///< Offsets, indices, tags and lengths are negative, decreasing or huge.
  huge_product,   ///< Two numbers have a product that overflows, often to a small one.
  shared_inputs,  ///< Two inputs overlap, as starts and stops cut from offsets do.
  shared_output,  ///< An output overlaps another buffer.
};

/// A generated call with some of its arguments changed.
class SpoiltCall {
 public:
  SpoiltCall(Call call, Damage damage, std::uint64_t seed);

  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] const std::optional<Overlap>& overlap() const { return overlap_; }

  /// In words. Empty if the call has nothing that can be damaged in that way.
  [[nodiscard]] const std::string& changes() const { return changes_; }

  /// What is wrong with `result`, given the reference's result for the unspoilt call. A short
  /// buffer may give an error, but never another result; an error of the contract wins over a short
  /// output; inputs that overlap where they are equal change nothing; and an output that overlaps
  /// is refused.
  [[nodiscard]] std::optional<std::string> judge(const Result& whole, const Result& result) const;

 private:
  using Row = Overlap::Row;

  [[nodiscard]] Role role_of(std::size_t k) const;
  [[nodiscard]] const Buffer& buffer_of(const Row& row) const;
  [[nodiscard]] std::string name_of(const Row& row) const;
  [[nodiscard]] bool changes_no_item(const Overlap& overlap) const;

  /// One of the parameters that have rows and are `eligible(k)`.
  template <class Predicate>
  std::optional<std::size_t> pick_parameter(const Predicate& eligible);
  void note(std::size_t k, const std::string& change);

  void shorten();
  void plant_wild_values();
  void plant_huge_product();
  void share_memory();

  Call call_;
  Damage damage_;
  Random random_;
  std::optional<Overlap> overlap_;
  bool any_result_ = false;
  std::string changes_;
};

}  // namespace serrate::detail::harness
