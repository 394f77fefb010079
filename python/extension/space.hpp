// What an extension module supplies: one kind of array, and a place to run kernels on it.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <optional>
#include <span>

#include <serrate/catalog/catalog.hpp>
#include <serrate/plans/run/place.hpp>

#include "arrays.hpp"
#include "gil.hpp"
#include "turn.hpp"

namespace serrate::detail::python {

/// A call whose arguments have been checked.
struct CheckedCall {
  const catalog::Specialisation& specialisation;
  std::span<catalog::Argument> arguments;
  Index items;  ///< In all its buffers.
  Tuning tuning;
  bool counts;  ///< Whether the first argument is one `Index` in host memory, for an output.

  Status run_on(EngineBase& engine) const;
};

struct PlaceRequest {
  plans::Allocate allocate;  ///< Gives arrays of the module's library.
  std::size_t input_bytes;   ///< Of the arrays that the plans were recorded on.
};

using UsePlace = std::function<void(plans::Place&)>;

/// Its functions are called with the GIL and a `Turn`.
class Space {
 public:
  virtual ~Space() = default;

  /// "NumPy" or "CuPy".
  [[nodiscard]] virtual const char* library() const = 0;

  /// Nothing if `object` is not an array of that library.
  [[nodiscard]] virtual std::optional<Array> array_of(nb::handle object) const = 0;

  virtual Status run(const CheckedCall& call) = 0;

  /// Gives `use` a place to run plans in.
  virtual void lend_place(const PlaceRequest& request, const UsePlace& use) = 0;

  /// What is kept between calls.
  [[nodiscard]] virtual std::size_t scratch_bytes() = 0;
  virtual void release_scratch() = 0;
};

/// Adds the functions that reach the catalog's kernels to a module; _extension.py describes them.
/// The space must never be destroyed.
void bind_kernels(Module& module, Space& space);

}  // namespace serrate::detail::python
