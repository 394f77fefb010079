// A kernel for testing the harness itself, whose parallel version has a bug of the test's choice.
//
// "toy_sums"(sums, items, offsets, lists, calls) adds up each list of float32 or float64 items, and
// adds 1 to the in/out `calls[0]`. It fails at the first list whose offsets decrease.
#pragma once

#include <cstdint>

#include <serrate/harness/values.hpp>

namespace serrate::detail::harness::toy {

enum class Bug : std::uint8_t {
  none,
  drops_fifth_item,
  wrong_when_forced,
  wrong_at_1025_items,
  skips_empty_lists,
  writes_spare_slot,
  writes_past_its_buffer,
  writes_to_its_input,
  reports_last_error,
  hides_short_output,
  hides_short_input,
  checks_only_what_it_stores,
  remembers_a_fault,
  scratch_from_a_length,
  remembers_a_huge_product,
  fails_on_shared_inputs,
  forgets_a_deferred_failure,
  generator_plants_nothing,
  generator_plants_always,
  generator_makes_short_buffers,
};

/// Gives the kernel a bug for its own lifetime.
class WithBug {
 public:
  explicit WithBug(Bug chosen);
  ~WithBug();
  WithBug(const WithBug&) = delete;
  WithBug& operator=(const WithBug&) = delete;
};

/// Its parallel version adds lists of more than 32 items from right to left.
const Kernel& kernel();

}  // namespace serrate::detail::harness::toy
