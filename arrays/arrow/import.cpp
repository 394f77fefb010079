// Nodes from Arrow's buffers. No length or offset is believed before it is checked, and no buffer
// is read here: kernels do that, wherever it is.
#include <nanoarrow/nanoarrow_device.h>

#include <cstdint>

#include <serrate/arrays/arrow/schemas.hpp>
#include <serrate/arrays/detail/values.hpp>
#include <serrate/arrays/source/any_number.hpp>
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/encodings.hpp>
#include <serrate/kernels/masked.hpp>
#include <serrate/kernels/offsets.hpp>

namespace serrate::detail::arrays {
namespace {

/// Arrays of nulls and empty fixed-size lists take no room in a file, so that a corrupt length
/// would go unnoticed until it had used all memory. A fuzzer has no time for so many.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr Index most_unbacked = Index{1} << 12U;
#else
constexpr Index most_unbacked = Index{1} << 27U;
#endif

/// Refuses lengths that their buffers belie, before any memory is taken for them. True if this one
/// is backed, by its own buffer or by a child's; `unbacked` grows to the longest that is not.
bool check_lengths(const ArrowArrayView& view, Index& unbacked, const Site& site) {
  const std::string length = "an array claims " + std::to_string(view.length) + " items";
  if (!is_below(view.length, longest_array) || !is_below(view.offset, longest_array)) {
    site.refuse(length + " from offset " + std::to_string(view.offset));
  }
  bool backed = view.layout.element_size_bits[1] > 0;
  const Index room = view.buffer_views[1].size_bytes;
  if (backed && room >= 0 && view.length / 8 > room) {
    site.refuse(length + ", but has " + std::to_string(room) + " bytes");
  }
  for (Index k = 0; k < view.n_children; ++k) {
    const ArrowArrayView& child = *view.children[k];
    if (check_lengths(child, unbacked, site) && child.length >= view.length) backed = true;
  }
  if (!backed) unbacked = greater(unbacked, view.length);
  return backed;
}

/// Some items of an Arrow array.
struct Input {
  const ArrowSchema& schema;
  const ArrowArrayView& view;
  Index begin;
  Index size;
  Site site;

  /// Its first item's place in the buffers.
  [[nodiscard]] Index first() const { return view.offset + begin; }

  [[nodiscard]] Input child(Index k, Index from, Index count, Site where) const {
    return {*schema.children[k], *view.children[k], from, count, std::move(where)};
  }
};

class Importer {
 public:
  Importer(const ArrayCall& call, const std::shared_ptr<const void>& owner)
      : call_(call), owner_(owner) {}

  /// `shown` says which items lie under no null of an enclosing array; it is empty if all do.
  Node import(const Input& input, const Type& type, const Node& shown) const {
    const ArrowArrayView& view = input.view;
    if (input.begin + input.size > view.length) {
      input.site.refuse("it has " + std::to_string(view.length) + " items, but needs " +
                        std::to_string(input.begin + input.size));
    }
    const Node valid = validity(input);
    if (type.kind != Kind::maybe) {
      refuse_nulls(input, type, valid, shown);
      return values(input, type, shown);
    }
    const Node content = values(input, type.children[0], both(valid, shown));
    return maybe_node(valid.size > 0 ? valid : constant(input.size, true), content);
  }

 private:
  /// Runs an operation of nodes, and gives its errors the site.
  template <class Operation>
  static Node at_site(const Site& site, const char* cause, const Operation& operation) {
    try {
      return operation();
    } catch (const ArrayError& error) {
      site.refuse(cause, error.list(), error.index());
    }
  }

  [[nodiscard]] Node constant(Index size, bool value) const {
    Node flags = call_.allocate(Kind::boolean, size);
    SERRATE_RUN(call_, list_offsets::progression, mask_of(call_, flags), size, value ? 1 : 0, 0);
    return flags;
  }

  [[nodiscard]] Out<std::uint8_t> bytes_in(const Node& leaf) const {
    return call_.span<std::uint8_t>({Kind::uint8, static_cast<Index>(bytes_of(leaf)), leaf.data});
  }

  [[nodiscard]] Node both(const Node& a, const Node& b) const {
    if (a.size == 0 || b.size == 0) return a.size == 0 ? b : a;
    return mask(call_, maybe_node(a, a), b).own_leaf();
  }

  /// Items `first` to `first + size` of buffer `number`.
  [[nodiscard]] Node buffer(const Input& input, int number, Kind kind, Index first,
                            Index size) const {
    if (size == 0) return call_.allocate(kind, 0);
    const auto width = static_cast<Index>(item_bytes(kind));
    const ArrowBufferView& bytes = input.view.buffer_views[number];
    const Index room = bytes.data.data == nullptr ? 0 : bytes.size_bytes;
    if (room >= 0 && room < (first + size) * width) {
      input.site.refuse("buffer " + std::to_string(number) + " has " + std::to_string(room) +
                        " bytes, but needs " + std::to_string((first + size) * width));
    }
    const std::uint8_t* const items = bytes.data.as_uint8 + first * width;
    if (!owner_) return call_.upload(kind, items, size);
    if (reinterpret_cast<std::uintptr_t>(items) % width == 0) return {kind, size, {owner_, items}};
    const Node misaligned{Kind::uint8, size * width, {owner_, items}};
    return {kind, size, append(call_, {misaligned, Node{Kind::uint8}}).data};
  }

  [[nodiscard]] Node bits(const Input& input, int number) const {
    const Index skipped = input.size == 0 ? 0 : input.first() % 8;
    const Index size = divide_up(skipped + input.size, 8);
    const Node bytes = buffer(input, number, Kind::uint8, input.first() / 8, size);
    const Node flags = call_.allocate(Kind::boolean, 8 * size);
    // The kernel marks what is missing, so to call clear bits valid marks the set ones.
    SERRATE_RUN(call_, bit_masked_array::to_byte_masked_array, mask_of(call_, flags),
                call_.span<std::uint8_t>(bytes), size, false, true);
    return part(call_, flags, skipped, skipped + input.size);
  }

  /// Empty if there are no nulls.
  [[nodiscard]] Node validity(const Input& input) const {
    if (input.view.storage_type == NANOARROW_TYPE_NA) return constant(input.size, false);
    const bool absent = input.view.buffer_views[0].data.data == nullptr;
    if (input.view.null_count == 0 || (input.view.null_count < 0 && absent)) return {};
    return bits(input, 0);
  }

  void refuse_nulls(const Input& input, const Type& type, const Node& valid,
                    const Node& shown) const {
    if (valid.size == 0) return;
    const Node nulls = both(is_none(call_, maybe_node(valid, valid)), shown);
    const Node count = indices(call_, 1);
    SERRATE_RUN(call_, byte_masked_array::numnull, call_.span(count), mask_of(call_, nulls),
                nulls.size, false);
    if (call_.read(count, 0) == 0) return;
    const Node positions = keep(call_, nulls, nullptr).positions;
    input.site.refuse("there is a null, which " + to_string(type) +
                          " cannot hold; fill it, or read it as a Maybe",
                      none, call_.read(positions, 0));
  }

  /// Zeros and empty lists, for an array of nulls.
  [[nodiscard]] Node blank(const Type& type, Index size) const {
    const Node nowhere = indices(call_, size);
    SERRATE_RUN(call_, list_offsets::progression, call_.span(nowhere), size, -1, 0);
    return gather(call_, Builder(type).upload(call_), nowhere);
  }

  [[nodiscard]] Node values(const Input& input, const Type& type, const Node& shown) const {
    const ArrowType given = input.view.storage_type;
    if (given == NANOARROW_TYPE_NA) return blank(type, input.size);
    if (type.kind == Kind::record) return records(input, type, shown);
    if (type.kind == Kind::list) return lists(input, type.children[0], shown);
    if (given == NANOARROW_TYPE_BOOL) return bits(input, 1);
    Node numbers = buffer(input, 1, leaf_of(given).value_or(type.kind), input.first(), input.size);
    if (numbers.kind == type.kind) return numbers;
    if (shown.size > 0) numbers = cleared(call_, maybe_node(shown, numbers));
    return at_site(input.site, ("a number does not fit " + to_string(type)).c_str(), [&] {
      Node converted = call_.allocate(type.kind, input.size);
      SERRATE_RUN(call_, encodings::convert_numbers, bytes_in(converted),
                  number_kind(converted.kind), bytes_in(numbers), number_kind(numbers.kind),
                  numbers.size);
      return converted;
    });
  }

  [[nodiscard]] Node records(const Input& input, const Type& type, const Node& shown) const {
    Node node{Kind::record, input.size};
    for (std::size_t field = 0; field < type.children.size(); ++field) {
      const Index k = child_for(input.schema, type, field, input.site);
      const Site site = field_site(input.site, *input.schema.children[k]);
      node.children.push_back(
          import(input.child(k, input.first(), input.size, site), type.children[field], shown));
    }
    return node;
  }

  [[nodiscard]] Node raw_offsets(const Input& input, Index first, Index size) const {
    const Kind kind = input.view.layout.element_size_bits[1] == 32 ? Kind::int32 : Kind::int64;
    return buffer(input, 1, kind, first, size);
  }

  /// In the C interfaces, only the last offset of the whole array tells.
  [[nodiscard]] Index text_bytes(const Input& input) const {
    const ArrowArrayView& view = input.view;
    const Index room = view.buffer_views[2].size_bytes;
    if (room >= 0 || input.size == 0) return room;
    return lesser(call_.read(raw_offsets(input, view.offset + view.length, 1), 0), longest_array);
  }

  [[nodiscard]] Spanned offsets(const Input& input, Index content_size) const {
    const ArrowType given = input.view.storage_type;
    if (input.size == 0) return {regular_offsets(call_, 0, 0), 0, 0};
    if (given == NANOARROW_TYPE_FIXED_SIZE_LIST) {
      const Index size = input.view.layout.child_size_elements;
      if (size < 0 || (size > 0 && input.first() + input.size > content_size / size)) {
        input.site.refuse("its lists of " + std::to_string(size) + " leave their content");
      }
      return {regular_offsets(call_, input.size, size), input.first() * size,
              (input.first() + input.size) * size};
    }
    const Node own = raw_offsets(input, input.first(), input.size + 1);
    Spanned spanned{};
    at_site(input.site, "its offsets are negative, decrease or leave the content",
            [&] { return (spanned = check_offsets(call_, own, content_size)).offsets; });
    return spanned;
  }

  [[nodiscard]] Node lists(const Input& input, const Type& item, const Node& shown) const {
    if (is_text(input.view.storage_type)) {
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

  const ArrayCall& call_;
  const std::shared_ptr<const void>& owner_;
};

/// Takes an array over.
std::shared_ptr<nanoarrow::UniqueArray> own(ArrowArray* array, const Site& site) {
  if (array == nullptr || array->release == nullptr) site.refuse("the array is released");
  return std::make_shared<nanoarrow::UniqueArray>(array);
}

Node import_owned(Runtime& runtime, const ArrowSchema* schema,
                  const std::shared_ptr<nanoarrow::UniqueArray>& array, const Destination& to,
                  const Site& site) {
  check_schema(schema, site);
  check_type(*schema, to.type, site);
  const nanoarrow::UniqueArrayView view = view_of(*schema, *array->get(), site);
  Importing importing{runtime, to.type};
  const Node node = import_view(importing, *schema, *view.get(), 0, view->length, array, site);
  return transfer(runtime, node, to.runtime);
}

}  // namespace

Node import_view(Importing& importing, const ArrowSchema& schema, const ArrowArrayView& view,
                 Index begin, Index end, const std::shared_ptr<const void>& owner,
                 const Site& site) {
  Index unbacked = 0;
  check_lengths(view, unbacked, site);
  importing.unbacked += unbacked;
  if (importing.unbacked > most_unbacked) {
    site.refuse("it claims " + std::to_string(importing.unbacked) + " items without any data");
  }
  if (!is_below(begin, longest_array) || end < begin || end > longest_array) {
    site.refuse("its batch has a wrong length or offset");
  }
  const ArrayCall call(importing.runtime, site.operation);
  return Importer(call, owner).import({schema, view, begin, end - begin, site}, importing.type, {});
}

Node import_array(const ArrowSchema* schema, ArrowArray* array, const Destination& to) {
  const Site site{"from_arrow", ""};
  return import_owned(to.host, schema, own(array, site), to, site);
}

Node import_array(const ArrowSchema* schema, ArrowDeviceArray* array, const Destination& to) {
  const Site site{"from_arrow", ""};
  const auto owned = own(array != nullptr ? &array->array : nullptr, site);
  const std::int32_t type = array->device_type;
  const Device device{type == Device::cuda_managed ? Device::cuda : type, array->device_id};
  const bool on_host = type == Device::cpu || type == Device::cuda_host;
  if (!on_host && device != to.runtime.device) {
    site.refuse("the array is on device " + std::to_string(array->device_id) + " of type " +
                std::to_string(type) + ", and the workspace is not");
  }
  if (array->sync_event != nullptr && type != Device::cpu) {
    if (to.runtime.wait_for == nullptr) site.refuse("this workspace cannot wait for its event");
    to.runtime.wait_for(array->sync_event);
  }
  return import_owned(on_host ? to.host : to.runtime, schema, owned, to, site);
}

}  // namespace serrate::detail::arrays
