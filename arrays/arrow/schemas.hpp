#pragma once

#include <optional>

#include <serrate/arrays/arrow/common.hpp>

namespace serrate::detail::arrays {

ArrowSchemaView view_of(const ArrowSchema& schema, const Site& site);
std::optional<Kind> leaf_of(ArrowType type);
bool is_text(ArrowType type);
bool is_string_views(ArrowType type);
bool is_list_views(ArrowType type);

/// Refuses unless exactly one child has the name. `what` is "field" or "column".
Index child_named(const ArrowSchema& schema, const std::string& name, const char* what,
                  const Site& site);

/// The child of a struct that holds a field of a record: by name if that has any, else by place.
Index child_for(const ArrowSchema& schema, const Type& record, std::size_t field, const Site& site);

Site field_site(const Site& site, const ArrowSchema& field);

}  // namespace serrate::detail::arrays
