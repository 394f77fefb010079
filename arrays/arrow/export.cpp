// Nodes in Arrow's layout. Only fixed-size arrays are copied, and bools and presence, which Arrow
// packs into bits.
#include <nanoarrow/nanoarrow_device.h>

#include <serrate/arrays/arrow/common.hpp>
#include <serrate/arrays/launches/layouts.hpp>
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/core/valid_utf8.hpp>
#include <serrate/kernels/encodings.hpp>

namespace serrate::detail::arrays {
namespace {

Node pack(const ArrayCall& call, const Node& flags) {
  Node bits = call.allocate(Kind::uint8, divide_up(flags.size, 8));
  SERRATE_RUN(call, encodings::pack_bits, call.span<std::uint8_t>(bits), mask_of(call, flags),
              flags.size);
  return bits;
}

bool is_utf8(const ArrayCall& call, const Node& strings) {
  const Node& text = strings.content();
  try {
    on_integers(call, strings, [&](auto& engine, auto offsets) {
      encodings::check_utf8(engine, call.span<std::uint8_t>(text), text.size, offsets,
                            strings.size);
    });
  } catch (const ArrayError&) {
    return false;
  }
  return true;
}

/// Arrow's names are UTF-8, and end at a zero byte.
void check_name(const std::string& name, std::size_t field, const Site& site) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(name.data());
  for (Index i = 0; i < std::ssize(name); ++i) {
    if (bytes[i] != 0 && is_utf8_at(bytes, std::ssize(name), i)) continue;
    site.refuse("name " + std::to_string(field) + " has a zero byte or is not UTF-8");
  }
}

ArrowType arrow_type(const Type& type, const Exported& array) {
  const bool narrow = array.narrow;
  if (is_leaf(type.kind)) return leaf_types[static_cast<std::size_t>(type.kind)];
  if (type.kind == Kind::record) return NANOARROW_TYPE_STRUCT;
  if (array.utf8) return narrow ? NANOARROW_TYPE_STRING : NANOARROW_TYPE_LARGE_STRING;
  if (type.is_string()) return narrow ? NANOARROW_TYPE_BINARY : NANOARROW_TYPE_LARGE_BINARY;
  return narrow ? NANOARROW_TYPE_LIST : NANOARROW_TYPE_LARGE_LIST;
}

/// `schema` has been initialised.
void fill_schema(const Exported& array, const Type& whole, ArrowSchema* schema, const Site& site) {
  const Type& type = whole.kind == Kind::maybe ? whole.children[0] : whole;
  if (type.is_array) {
    site.check(ArrowSchemaSetTypeFixedSize(schema, NANOARROW_TYPE_FIXED_SIZE_LIST,
                                           static_cast<std::int32_t>(type.children.size())));
  } else if (type.kind == Kind::record) {
    site.check(ArrowSchemaSetTypeStruct(schema, std::ssize(type.children)));
    for (std::size_t k = 0; k < type.children.size(); ++k) {
      const std::string name = type.names.empty() ? std::to_string(k) : type.names[k];
      check_name(name, k, site);
      site.check(ArrowSchemaSetName(schema->children[k], name.c_str()));
    }
  } else {
    site.check(ArrowSchemaSetType(schema, arrow_type(type, array)));
  }
  schema->flags = whole.kind == Kind::maybe ? ARROW_FLAG_NULLABLE : 0;
  for (std::size_t k = 0; k < array.children.size(); ++k) {
    fill_schema(array.children[k], type.children[k], schema->children[k], site);
  }
}

void fill_array(const Exported& array, ArrowArray* out, const Site& site) {
  out->length = array.size;
  out->null_count = array.nulls;
  for (std::size_t k = 0; k < array.buffers.size(); ++k) {
    const Node& leaf = array.buffers[k];
    if (!leaf.data) continue;
    ArrowBuffer* const buffer = ArrowArrayBuffer(out, static_cast<Index>(k));
    const auto bytes = static_cast<Index>(bytes_of(leaf));
    nanoarrow::BufferInitWrapped(buffer, leaf.data, leaf.as<const std::uint8_t>(), bytes);
  }
  for (std::size_t k = 0; k < array.children.size(); ++k) {
    fill_array(array.children[k], out->children[k], site);
  }
}

/// The items of fixed-size arrays, one array after another.
Node interleaved(const ArrayCall& call, const Node& arrays) {
  const Node columns = append(call, arrays.children);
  const Node positions = indices(call, columns.size);
  SERRATE_RUN(call, launches::positions_by_rows, call.span(positions), std::ssize(arrays.children));
  return gather(call, columns, positions);
}

}  // namespace

Exported export_node(const ArrayCall& call, const Node& array, const Type& type, bool to_host) {
  const auto placed = [&](const Node& leaf) { return to_host ? copy_to_host(call, leaf) : leaf; };
  if (array.kind == Kind::maybe) {
    Exported content = export_node(call, array.content(), type.children[0], to_host);
    content.nulls = count_missing(call, array);
    if (content.nulls > 0) content.buffers[0] = placed(pack(call, array.own_leaf()));
    return content;
  }
  Exported out{array.size, 0, array.narrow, false, {Node{}}, {}};
  if (is_leaf(array.kind)) {
    out.buffers.push_back(placed(array.kind == Kind::boolean ? pack(call, array) : array));
  } else if (array.kind == Kind::list) {
    out.buffers.push_back(placed(array.own_leaf()));
  }
  if (type.is_string()) {
    out.utf8 = is_utf8(call, array);
    out.buffers.push_back(placed(array.content()));
  } else if (type.is_array) {
    out.children.push_back(export_node(call, interleaved(call, array), type.children[0], to_host));
  } else {
    for (std::size_t k = 0; k < array.children.size(); ++k) {
      out.children.push_back(export_node(call, array.children[k], type.children[k], to_host));
    }
  }
  return out;
}

void describe(const Exported& array, const Type& type, ArrowSchema* schema, ArrowArray* out,
              const Site& site) {
  if (schema == nullptr || out == nullptr) site.refuse("the schema or the array is null");
  nanoarrow::UniqueSchema own_schema;
  ArrowSchemaInit(own_schema.get());
  site.check(ArrowSchemaSetName(own_schema.get(), ""));
  fill_schema(array, type, own_schema.get(), site);
  nanoarrow::UniqueArray own_array;
  site.call(ArrowArrayInitFromSchema, own_array.get(), own_schema.get());
  fill_array(array, own_array.get(), site);
  site.call(ArrowArrayFinishBuilding, own_array.get(), NANOARROW_VALIDATION_LEVEL_NONE);
  own_schema.move(schema);
  own_array.move(out);
}

void export_array(const ArrayCall& call, const Node& array, const Type& type, ArrowSchema* schema,
                  ArrowArray* out) {
  describe(export_node(call, array, type, true), type, schema, out, {call.operation(), ""});
}

void export_array(const ArrayCall& call, const Node& array, const Type& type, ArrowSchema* schema,
                  ArrowDeviceArray* out) {
  const Device device = call.runtime().device;
  if (device.type == Device::other) {
    call.refuse("of GPUs, only CUDA's can export to a device array");
  }
  ArrowArray* const inner = out != nullptr ? &out->array : nullptr;
  describe(export_node(call, array, type, false), type, schema, inner, {call.operation(), ""});
  // Operations wait for their work, so there is no event to wait for.
  *out = {*inner, device.id, device.type, nullptr, {}};
}

}  // namespace serrate::detail::arrays
