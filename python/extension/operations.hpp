// Describes the operations of structure.hpp as the catalog describes kernels, so that their
// arguments get the same checks.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include <serrate/catalog/entry.hpp>

#include "structure.hpp"

namespace serrate::detail::python {

/// An operation has no reference. It takes one `Argument` beyond its parameters, whose `data`
/// points to an `Index` in host memory, for the number that it returns.
template <auto function, class Result, class Engine, class... Parameters>
catalog::Specialisation describe(const char* name, Result (* /*same*/)(Engine&, Parameters...)) {
  const auto run = [](EngineBase& base, catalog::Arguments arguments) {
    const auto apply = [&base](auto... all) {
      if constexpr (std::is_same_v<Engine, HostEngine>) {
        return function(static_cast<HostEngine&>(base), all...);
      } else {
        return function(as_device(base), all...);
      }
    };
    if constexpr (std::is_void_v<Result>) {
      catalog::call_unpacked<Parameters...>(apply, arguments, base.fault(), &base);
    } else {
      *static_cast<Index*>(arguments.back().data) =
          catalog::call_unpacked<Parameters...>(apply, arguments, base.fault(), &base);
    }
  };
  return {name, {catalog::Unpack<Parameters>::parameter...}, nullptr, run, run};
}

// NOLINTBEGIN(bugprone-macro-parentheses): `name` names a template
#define SERRATE_DESCRIBE(name, ...)                              \
  describe<&structure::name<Engine __VA_OPT__(, ) __VA_ARGS__>>( \
      #name, &structure::name<Engine __VA_OPT__(, ) __VA_ARGS__>),
// NOLINTEND(bugprone-macro-parentheses)
#define SERRATE_OPERATION(name, TYPES, ...) \
  (catalog::Kernel{#name, "structure", {__VA_ARGS__}, {}, {TYPES(SERRATE_DESCRIBE, name)}})

/// The operations, for engines of that one kind.
template <class Engine>
std::vector<catalog::Kernel> operations() {
  return {
      SERRATE_OPERATION(gather, SERRATE_UNSIGNED_TYPES, "out", "items", "index", "shift"),
      SERRATE_OPERATION(choose, SERRATE_UNSIGNED_TYPES, "out", "mask", "if_set", "if_clear"),
      SERRATE_OPERATION(equal, SERRATE_OFFSET_TYPES, "left", "right"),
      SERRATE_OPERATION(check_index, SERRATE_NO_TYPES, "index", "low", "high"),
      SERRATE_OPERATION(copy_index, SERRATE_NO_TYPES, "out", "index", "length"),
      SERRATE_OPERATION(count_set, SERRATE_NO_TYPES, "mask"),
      SERRATE_OPERATION(find_set, SERRATE_NO_TYPES, "positions", "mask"),
      SERRATE_OPERATION(mask_lists, SERRATE_NO_TYPES, "new_offsets", "positions", "mask",
                        "offsets"),
      SERRATE_OPERATION(total, SERRATE_NO_TYPES, "counts"),
      SERRATE_OPERATION(repeat, SERRATE_NO_TYPES, "out", "values", "counts"),
  };
}

}  // namespace serrate::detail::python
