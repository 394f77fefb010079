// Views of the arrays of the C Data interface. nanoarrow's own would follow their pointers, and
// multiply their lengths, before it checks them.
#include <algorithm>
#include <span>

#include <serrate/arrays/arrow/schemas.hpp>

namespace serrate::detail::arrays {
namespace {

constexpr const char* lacks_parts = "the array does not have the parts that its schema describes";

/// After their fixed buffers, string views have any number with text, and one with the sizes of
/// those.
void point_at_texts(ArrowArrayView& view, const ArrowArray& array, Index fixed, const Site& site) {
  const Index texts = wrapping_subtract(array.n_buffers, fixed + 1);
  if (!is_below(texts, INT32_MAX)) site.refuse(lacks_parts);
  view.n_variadic_buffers = static_cast<std::int32_t>(texts);
  view.variadic_buffers = array.buffers + fixed;
  view.variadic_buffer_sizes = static_cast<Index*>(const_cast<void*>(array.buffers[fixed + texts]));
  if (texts > 0 && view.variadic_buffer_sizes == nullptr) site.refuse(lacks_parts);
}

void point_at(ArrowArrayView& view, const ArrowSchema& schema, const ArrowArray& array,
              const Site& site) {
  check_children(schema, array, site);
  const Index fixed = std::ranges::count_if(
      view.layout.buffer_type, [](auto type) { return type != NANOARROW_BUFFER_TYPE_NONE; });
  if (fixed > 0 && array.buffers == nullptr) site.refuse(lacks_parts);
  if (is_string_views(view.storage_type)) {
    point_at_texts(view, array, fixed, site);
  } else if (array.n_buffers != fixed) {
    site.refuse(lacks_parts);
  }
  view.length = array.length;
  view.offset = array.offset;
  view.null_count = array.null_count;
  for (Index k = 0; k < fixed; ++k) {
    view.buffer_views[k] = {{array.buffers[k]}, array.buffers[k] != nullptr ? -1 : 0};
  }
  for (Index k = 0; k < schema.n_children; ++k) {
    const ArrowSchema& child = *schema.children[k];
    point_at(*view.children[k], child, *array.children[k], field_site(site, child));
  }
  if (schema.dictionary != nullptr) {
    point_at(*view.dictionary, *schema.dictionary, *array.dictionary, site);
  }
}

}  // namespace

void check_children(const ArrowSchema& schema, const ArrowArray& array, const Site& site) {
  if (array.n_children != schema.n_children ||
      (array.n_children > 0 && array.children == nullptr) ||
      (array.dictionary != nullptr) != (schema.dictionary != nullptr) ||
      (array.dictionary != nullptr && array.dictionary->release == nullptr)) {
    site.refuse(lacks_parts);
  }
  for (const ArrowArray* child : std::span(array.children, array.n_children)) {
    if (child == nullptr || child->release == nullptr) site.refuse(lacks_parts);
  }
}

nanoarrow::UniqueArrayView view_of(const ArrowSchema& schema, const ArrowArray& array,
                                   const Site& site) {
  nanoarrow::UniqueArrayView view;
  site.call(ArrowArrayViewInitFromSchema, view.get(), &schema);
  point_at(*view.get(), schema, array, site);
  return view;
}

}  // namespace serrate::detail::arrays
