// One table of all kernels, through which tests, benchmarks, the command and Python call them.
// It includes no Kokkos and holds no device code.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/catalog/item_type.hpp>
#include <serrate/core/status.hpp>
#include <serrate/kernels/engine/engine.hpp>

namespace serrate::detail::catalog {

enum class Role : std::uint8_t { scalar, in, out, in_out, table_in, table_out };

struct Parameter {
  Role role;
  Type type;  ///< Of the scalar, or of the items.
};

/// One argument of a call; the parameter's role and type say which members count.
struct Argument {
  void* data = nullptr;  ///< A buffer; for a table, an array of `Extent` in host memory.
  Index size = 0;        ///< Its items, or rows.
  Index integer = 0;     ///< An integer or bool scalar, converted as C++ does.
  double real = 0;       ///< A floating scalar.
};

using Arguments = std::span<const Argument>;

/// A kernel in one combination of types.
struct Specialisation {
  const char* cpp_name;  ///< "list_array::validity"
  std::vector<Parameter> parameters;
  Status (*reference)(const char* cpp_name, Arguments arguments);
  void (*on_host)(EngineBase& engine, Arguments arguments);
  void (*on_kokkos)(EngineBase& engine, Arguments arguments);  ///< Null in a build without Kokkos.

  [[nodiscard]] Status run_reference(Arguments arguments) const;

  /// Runs the parallel version. The buffers must be in the engine's memory.
  Status run(EngineBase& engine, Arguments arguments) const;
};

/// Whether awkward has a kernel too.
enum class Origin : std::uint8_t { awkward, serrate };

struct Kernel {
  std::string name;    ///< Upstream's, without "awkward_", if it has one: "ListArray_validity".
  std::string family;  ///< The stem of its files in reference/, kernels/ and the tests.
  std::vector<std::string> parameter_names;
  std::vector<Error> errors;  ///< Those of its contract.
  std::vector<Specialisation> specialisations;
  Origin origin = Origin::awkward;
};

/// Every kernel, by name.
const std::vector<Kernel>& kernels();

/// The kernel of that name, or null.
const Kernel* find(std::string_view name);

}  // namespace serrate::detail::catalog
