// What the two fuzzers of Arrow input share. They need no Kokkos and no C++ type of item.
#pragma once

#include <functional>
#include <string_view>

#include <serrate/arrays/arrow/common.hpp>

namespace serrate::detail::arrays {

/// A type that arrays of a schema may become; `variant` picks one of several.
Type type_for(const ArrowSchema* schema, unsigned variant, int depth = 0);

/// Runs an import, and aborts if what it makes is not a valid array of the type. It must else throw
/// an `ArrayError` that begins with `place`.
void try_import(const Type& type, std::string_view place,
                const std::function<Node(const Destination&)>& import);

/// The same for opening a table, and for each of its first columns as each variant of its type.
void try_table(std::string_view place, const std::function<std::shared_ptr<Batches>()>& open);

}  // namespace serrate::detail::arrays
