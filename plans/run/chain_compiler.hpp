// Turns steps of one domain into the codes of a chain.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <serrate/kernels/chains/chain.hpp>
#include <serrate/plans/plan.hpp>

namespace serrate::detail::plans {

/// A chain whose codes lack the addresses of their buffers.
struct CompiledChain {
  /// A code reads or writes the values of a step, from item `first` on.
  struct Binding {
    int code;
    int step;
    Index first;
  };

  chains::Chain chain;
  std::vector<Binding> bindings;
  std::vector<int> stored;  ///< The steps that something outside the chain reads.
};

bool can_chain(const Step& step);

/// Whether such a step needs only its own row of input number `place`.
bool reads_by_row(const Step& step, std::size_t place);

/// Null if the steps, which are in the plan's order, need too many codes or slots.
std::unique_ptr<CompiledChain> compile_chain(const Plan& plan, std::span<const int> steps);

}  // namespace serrate::detail::plans
