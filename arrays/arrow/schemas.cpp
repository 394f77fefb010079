// Which Arrow types may become which items.
#include <algorithm>
#include <string_view>

#include <serrate/arrays/arrow/common.hpp>
#include <serrate/arrays/arrow/schemas.hpp>

namespace serrate::detail::arrays {
namespace {

constexpr int deepest_schema = 64;

/// With more, nanoarrow writes past its table of them.
constexpr Index most_variants = 127;

bool converts(Kind from, Kind to) {
  if (from == to) return true;
  if (from == Kind::boolean || to == Kind::boolean) return false;
  return is_real(to) || !is_real(from);
}

bool is_lists(ArrowType type) {
  return type == NANOARROW_TYPE_LIST || type == NANOARROW_TYPE_LARGE_LIST ||
         type == NANOARROW_TYPE_FIXED_SIZE_LIST || type == NANOARROW_TYPE_MAP ||
         is_list_views(type);
}

}  // namespace

ArrowSchemaView view_of(const ArrowSchema& schema, const Site& site) {
  ArrowSchemaView view{};
  site.call(ArrowSchemaViewInit, &view, &schema);
  return view;
}

std::optional<Kind> leaf_of(ArrowType type) {
  const auto* const found = std::ranges::find(leaf_types, type);
  if (found == leaf_types.end()) return std::nullopt;
  return static_cast<Kind>(found - leaf_types.begin());
}

bool is_text(ArrowType type) {
  return type == NANOARROW_TYPE_STRING || type == NANOARROW_TYPE_LARGE_STRING ||
         type == NANOARROW_TYPE_BINARY || type == NANOARROW_TYPE_LARGE_BINARY ||
         is_string_views(type);
}

bool is_string_views(ArrowType type) {
  return type == NANOARROW_TYPE_STRING_VIEW || type == NANOARROW_TYPE_BINARY_VIEW;
}

bool is_list_views(ArrowType type) {
  return type == NANOARROW_TYPE_LIST_VIEW || type == NANOARROW_TYPE_LARGE_LIST_VIEW;
}

Index child_named(const ArrowSchema& schema, const std::string& name, const char* what,
                  const Site& site) {
  constexpr Index most_listed = 30;
  Index found = none;
  std::string others;
  for (Index k = 0; k < schema.n_children; ++k) {
    const std::string own = name_of(*schema.children[k]);
    if (own == name && found != none) {
      site.refuse(std::string("more than one ") + what + " is named \"" + name + "\"");
    }
    if (own == name) found = k;
    if (k <= most_listed) others += (k == 0 ? "" : ", ") + (k < most_listed ? own : "...");
  }
  if (found == none) {
    site.refuse(std::string("there is no ") + what + " \"" + name + "\" among [" + others + "]");
  }
  return found;
}

Index child_for(const ArrowSchema& schema, const Type& record, std::size_t field,
                const Site& site) {
  if (record.names.empty()) return static_cast<Index>(field);
  return child_named(schema, record.names[field], "field", site);
}

Site field_site(const Site& site, const ArrowSchema& field) {
  return site / ("field \"" + name_of(field) + "\"");
}

void check_schema(const ArrowSchema* schema, const Site& site, int depth) {
  if (schema == nullptr || schema->release == nullptr || schema->format == nullptr ||
      schema->n_children < 0 || (schema->n_children > 0 && schema->children == nullptr)) {
    site.refuse("the schema is released or incomplete");
  }
  if (depth > deepest_schema) {
    site.refuse("the type is nested more than " + std::to_string(deepest_schema) + " deep");
  }
  if (std::string_view(schema->format).starts_with("+u") && schema->n_children > most_variants) {
    site.refuse("a union has more than " + std::to_string(most_variants) + " types");
  }
  for (Index k = 0; k < schema->n_children; ++k) check_schema(schema->children[k], site, depth + 1);
  if (schema->dictionary != nullptr) check_schema(schema->dictionary, site, depth + 1);
}

void check_type(const ArrowSchema& schema, const Type& type, const Site& site) {
  if (type.kind == Kind::maybe) return check_type(schema, type.children[0], site);
  const ArrowSchemaView view = view_of(schema, site);
  const ArrowType given = view.storage_type;  // Of a time, its integers.
  if (schema.dictionary != nullptr) return check_type(*schema.dictionary, type, site);
  if (given == NANOARROW_TYPE_RUN_END_ENCODED) {
    check_type(*schema.children[0], {Kind::int64}, site / "run ends");
    return check_type(*schema.children[1], type, site / "values");
  }
  const std::optional<Kind> leaf = leaf_of(given);
  if (given == NANOARROW_TYPE_NA) return;
  if (leaf && is_leaf(type.kind) && converts(*leaf, type.kind)) return;
  if (is_text(given) && type.is_string()) return;
  if (is_lists(given) && (type.kind == Kind::list || type.is_array)) {
    return check_type(*schema.children[0], type.children[0], site / "items");
  }
  if (given == NANOARROW_TYPE_STRUCT && type.kind == Kind::record) {
    if (type.names.empty() && schema.n_children != std::ssize(type.children)) {
      site.refuse("a struct of " + std::to_string(schema.n_children) + " fields cannot become " +
                  to_string(type) + "; give your struct field_names to pick some");
    }
    for (std::size_t k = 0; k < type.children.size(); ++k) {
      const ArrowSchema& child = *schema.children[child_for(schema, type, k, site)];
      check_type(child, type.children[k], field_site(site, child));
    }
    return;
  }
  const std::string name = std::string("Arrow's type ") + ArrowTypeString(view.type);
  if (leaf || is_text(given) || is_lists(given) || given == NANOARROW_TYPE_STRUCT) {
    site.refuse(name + " cannot become " + to_string(type));
  }
  site.refuse(name + " is not supported; cast it to numbers, strings, lists or structs");
}

}  // namespace serrate::detail::arrays
