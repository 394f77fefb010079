#include "arrow_reading.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>

#include <serrate/arrays/arrow/schemas.hpp>
#include <serrate/kernels/engine/host_engine.hpp>

namespace serrate::detail::arrays {
namespace {

/// The bits of a variant.
constexpr unsigned without_nulls = 1;
constexpr unsigned converted = 2;
constexpr unsigned variants = 4;

constexpr int deepest_type = 20;
constexpr Index most_fields = 4;

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "Wrong: %s\n", what);
  std::abort();
}

/// Reads all its bytes, for AddressSanitizer to see.
void check_node(const Node& node, const Type& type, Index size) {
  require(node.kind == type.kind && node.size == size, "a node's kind or size");
  require(node.children.size() == type.children.size(), "the number of a node's children");
  if (node.kind == Kind::list) {
    const Offsets offsets = node.offsets();
    require(offsets[0] == 0, "the first offset");
    for (Index i = 0; i < size; ++i) require(offsets.size_of(i) >= 0, "offsets that decrease");
    size = offsets[size];
  } else if (node.kind != Kind::record) {
    const bool flags = node.kind == Kind::maybe || node.kind == Kind::boolean;
    const std::span bytes(node.as<const volatile std::uint8_t>(),
                          size * (flags ? 1 : item_bytes(node.kind)));
    for (const std::uint8_t byte : bytes) require(!flags || byte <= 1, "a bool");
  }
  for (std::size_t k = 0; k < type.children.size(); ++k) {
    check_node(node.children[k], type.children[k], size);
  }
}

void expecting_errors(std::string_view place, const std::function<void()>& action) {
  try {
    action();
  } catch (const ArrayError& error) {
    require(std::string_view(error.what()).starts_with(place), error.what());
  }
}

Type present_type_for(const ArrowSchema* schema, unsigned variant, int depth) {
  if (schema == nullptr || schema->format == nullptr || depth > deepest_type) return {Kind::int8};
  const std::string_view format = schema->format;
  if (schema->dictionary != nullptr)
    return present_type_for(schema->dictionary, variant, depth + 1);
  const Index children = schema->children != nullptr ? lesser(schema->n_children, most_fields) : 0;
  if (format == "+r" && children > 1)
    return present_type_for(schema->children[1], variant, depth + 1);
  if (format == "+s" && children > 0) {
    Type record{Kind::record};
    for (Index k = 0; k < children; ++k) {
      const ArrowSchema* const child = schema->children[k];
      record.children.push_back(type_for(child, variant, depth + 1));
      if ((variant & converted) == 0) record.names.push_back(child ? name_of(*child) : "");
    }
    return record;
  }
  if (format.starts_with('+') && children > 0) {
    return {Kind::list, {type_for(schema->children[0], variant, depth + 1)}};
  }
  constexpr std::string_view leaves = "csilCSILfgb";  // In the order of `Kind`.
  const std::size_t leaf = format.size() == 1 ? leaves.find(format) : leaves.npos;
  if (leaf == leaves.npos) return {Kind::list, {{Kind::character}}};
  const auto kind = static_cast<Kind>(leaf);
  if ((variant & converted) == 0 || kind == Kind::boolean) return {kind};
  return {kind < Kind::float32 ? Kind::int16 : Kind::float32};
}

}  // namespace

Type type_for(const ArrowSchema* schema, unsigned variant, int depth) {
  Type present = present_type_for(schema, variant, depth);
  return (variant & without_nulls) != 0 ? present : Type{Kind::maybe, {present}};
}

void try_import(const Type& type, std::string_view place,
                const std::function<Node(const Destination&)>& import) {
  HostEngine engine;
  Runtime runtime;
  runtime.pool = std::make_shared<Pool>(std::malloc, std::free);
  runtime.engine = &engine;
  expecting_errors(place, [&] {
    const Node node = import({type, runtime, runtime});
    check_node(node, type, node.size);
  });
}

void try_table(std::string_view place, const std::function<std::shared_ptr<Batches>()>& open) {
  expecting_errors(place, [&] {
    const std::shared_ptr<Batches> table = open();
    const std::vector<std::string> names = column_names(*table);
    for (Index k = 0; k < lesser(std::ssize(names), most_fields); ++k) {
      for (unsigned variant = 0; variant < variants; ++variant) {
        try_import(type_for(table->schema->children[k], variant), place,
                   [&](const Destination& to) {
                     return import_column(*table, 0, table->count(), names[k], to);
                   });
      }
    }
  });
}

}  // namespace serrate::detail::arrays
