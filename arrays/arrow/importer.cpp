#include <serrate/arrays/arrow/importer.hpp>

#include <cstdint>

#include <serrate/arrays/detail/values.hpp>
#include <serrate/arrays/launches/layouts.hpp>
#include <serrate/kernels/masked.hpp>
#include <serrate/kernels/offsets.hpp>

namespace serrate::detail::arrays {

Node Importer::import(const Input& input, const Type& type, const Node& shown) const {
  const ArrowArrayView& view = input.view;
  if (input.begin + input.size > view.length) {
    input.site.refuse("it has " + std::to_string(view.length) + " items, but needs " +
                      std::to_string(input.begin + input.size));
  }
  if (view.storage_type == NANOARROW_TYPE_RUN_END_ENCODED) return from_runs(input, type, shown);
  const Node valid = validity(input);
  if (view.dictionary != nullptr) return from_dictionary(input, type, valid, shown);
  if (type.kind != Kind::maybe) {
    refuse_nulls(input.site, type, valid, shown);
    return values(input, type, shown);
  }
  const Node content = values(input, type.children[0], both(valid, shown));
  return maybe_node(valid.size > 0 ? valid : constant(input.size, true), content);
}

Node Importer::constant(Index size, bool value) const {
  Node flags = call_.allocate(Kind::boolean, size);
  SERRATE_RUN(call_, list_offsets::progression, mask_of(call_, flags), size, value ? 1 : 0, 0);
  return flags;
}

Node Importer::both(const Node& a, const Node& b) const {
  if (a.size == 0 || b.size == 0) return a.size == 0 ? b : a;
  return mask(call_, maybe_node(a, a), b).own_leaf();
}

Node Importer::buffer(const Input& input, int number, Kind kind, Index first, Index size) const {
  if (size == 0) return call_.allocate(kind, 0);
  const auto width = static_cast<Index>(item_bytes(kind));
  const ArrowBufferView& bytes = input.view.buffer_views[number];
  const Index room = bytes.data.data == nullptr ? 0 : bytes.size_bytes;
  if (room >= 0 && room < (first + size) * width) {
    input.site.refuse("buffer " + std::to_string(number) + " has " + std::to_string(room) +
                      " bytes, but needs " + std::to_string((first + size) * width));
  }
  return adopt(bytes.data.as_uint8 + first * width, kind, size);
}

Node Importer::adopt(const void* items, Kind kind, Index size) const {
  if (importing_.copies) return call_.upload(kind, items, size);
  const auto width = static_cast<Index>(item_bytes(kind));
  if (reinterpret_cast<std::uintptr_t>(items) % width == 0) return {kind, size, {owner_, items}};
  const Node misaligned{Kind::uint8, size * width, {owner_, items}};
  return {kind, size, append(call_, {misaligned, Node{Kind::uint8}}).data};
}

Node Importer::bits(const Input& input, int number) const {
  const Index skipped = input.size == 0 ? 0 : input.first() % 8;
  const Index size = divide_up(skipped + input.size, 8);
  const Node bytes = buffer(input, number, Kind::uint8, input.first() / 8, size);
  const Node flags = call_.allocate(Kind::boolean, 8 * size);
  // The kernel marks what is missing, so to call clear bits valid marks the set ones.
  SERRATE_RUN(call_, bit_masked_array::to_byte_masked_array, mask_of(call_, flags),
              call_.span<std::uint8_t>(bytes), size, false, true);
  return part(call_, flags, skipped, skipped + input.size);
}

Node Importer::validity(const Input& input) const {
  if (input.view.storage_type == NANOARROW_TYPE_NA) return constant(input.size, false);
  const bool absent = input.view.buffer_views[0].data.data == nullptr;
  if (input.view.null_count == 0 || (input.view.null_count < 0 && absent)) return {};
  return bits(input, 0);
}

void Importer::refuse_nulls(const Site& site, const Type& type, const Node& valid,
                            const Node& shown) const {
  if (valid.size == 0) return;
  const Node nulls = both(is_none(call_, maybe_node(valid, valid)), shown);
  const Node count = indices(call_, 1);
  SERRATE_RUN(call_, byte_masked_array::numnull, call_.span(count), mask_of(call_, nulls),
              nulls.size, false);
  if (call_.read(count, 0) == 0) return;
  const Node positions = keep(call_, nulls, nullptr).positions;
  site.refuse(
      "there is a null, which " + to_string(type) + " cannot hold; fill it, or read it as a Maybe",
      none, call_.read(positions, 0));
}

Node Importer::blank(const Type& type, Index size) const {
  return gather(call_, Builder(type).upload(call_), progression(call_, size, -1, 0));
}

Node Importer::values(const Input& input, const Type& type, const Node& shown) const {
  const ArrowType given = input.view.storage_type;
  if (given == NANOARROW_TYPE_NA) return blank(type, input.size);
  if (given == NANOARROW_TYPE_STRUCT) return records(input, type, shown);
  if (type.is_array) return fixed_arrays(input, type, shown);
  if (type.kind == Kind::list) return lists(input, type.children[0], shown);
  return given == NANOARROW_TYPE_BOOL ? bits(input, 1) : numbers(input, type.kind, shown);
}

Node Importer::numbers(const Input& input, Kind kind, const Node& shown) const {
  const Kind given = leaf_of(input.view.storage_type).value_or(kind);
  Node own = buffer(input, 1, given, input.first(), input.size);
  if (given == kind) return own;
  if (shown.size > 0) own = cleared(call_, maybe_node(shown, own));
  return at_site(input.site, "a number does not fit " + to_string(Type{kind}),
                 [&] { return convert(call_, own, kind); });
}

Node Importer::records(const Input& input, const Type& type, const Node& shown) const {
  Node node{Kind::record, input.size};
  for (std::size_t field = 0; field < type.children.size(); ++field) {
    const Index k = child_for(input.schema, type, field, input.site);
    const Site site = field_site(input.site, *input.schema.children[k]);
    node.children.push_back(
        import(input.child(k, input.first(), input.size, site), type.children[field], shown));
  }
  return node;
}

Node Importer::fixed_arrays(const Input& input, const Type& type, const Node& shown) const {
  const Node all = lists(input, type.children[0], shown);
  const Node edges = wide_offsets(call_, all);
  const Index size = std::ssize(type.children);
  Node node{Kind::record, input.size};
  for (Index member = 0; member < size; ++member) {
    const Node positions = indices(call_, input.size);
    at_site(input.site, "a list does not have " + std::to_string(size) + " items", [&] {
      SERRATE_RUN(call_, launches::member_positions, call_.span(positions), call_.span(edges),
                  mask_of(call_, shown), member, size);
    });
    node.children.push_back(gather(call_, all.content(), positions));
  }
  return node;
}

Node Importer::raw_offsets(const Input& input, int number, Index first, Index size) const {
  const Kind kind = input.view.layout.element_size_bits[1] == 32 ? Kind::int32 : Kind::int64;
  return buffer(input, number, kind, first, size);
}

/// In the C interfaces, only the last offset of the whole array tells.
Index Importer::text_bytes(const Input& input) const {
  const ArrowArrayView& view = input.view;
  const Index room = view.buffer_views[2].size_bytes;
  if (room >= 0 || input.size == 0) return room;
  return lesser(call_.read(raw_offsets(input, 1, view.offset + view.length, 1), 0), longest_array);
}

Spanned Importer::offsets(const Input& input, Index content_size) const {
  if (input.size == 0) return {regular_offsets(call_, 0, 0), 0, 0};
  if (input.view.storage_type == NANOARROW_TYPE_FIXED_SIZE_LIST) {
    const Index size = input.view.layout.child_size_elements;
    if (size < 0 || (size > 0 && input.first() + input.size > content_size / size)) {
      input.site.refuse("its lists of " + std::to_string(size) + " leave their content");
    }
    return {regular_offsets(call_, input.size, size), input.first() * size,
            (input.first() + input.size) * size};
  }
  const Node own = raw_offsets(input, 1, input.first(), input.size + 1);
  return at_site(input.site, "its offsets are negative, decrease or leave the content",
                 [&] { return check_offsets(call_, own, content_size); });
}

Node Importer::lists(const Input& input, const Type& item, const Node& shown) const {
  const ArrowType given = input.view.storage_type;
  if (is_string_views(given)) return string_views(input, shown);
  if (is_list_views(given)) return list_views(input, item, shown);
  if (is_text(given)) {
    const Spanned text = offsets(input, text_bytes(input));
    return list_node(text.offsets,
                     buffer(input, 2, Kind::character, text.begin, text.end - text.begin));
  }
  const Spanned spanned = offsets(input, input.view.children[0]->length);
  const Index size = spanned.end - spanned.begin;
  const Node shape = list_node(spanned.offsets, Node{Kind::boolean, size});
  const Node items_shown = shown.size == 0 ? shown : broadcast(call_, shown, shape).content();
  return shape.around(
      import(input.child(0, spanned.begin, size, input.site / "items"), item, items_shown));
}

}  // namespace serrate::detail::arrays
