// Views of the arrays of the C Data interface. nanoarrow's own would follow their pointers, and
// multiply their lengths, before it checks them.
#include <algorithm>
#include <span>

#include <serrate/arrays/arrow/schemas.hpp>

namespace serrate::detail::arrays {
namespace {

constexpr const char* lacks_parts = "the array does not have the parts that its schema describes";

void point_at(ArrowArrayView& view, const ArrowSchema& schema, const ArrowArray& array,
              const Site& site) {
  check_children(schema, array, site);
  const Index fixed = std::ranges::count_if(
      view.layout.buffer_type, [](auto type) { return type != NANOARROW_BUFFER_TYPE_NONE; });
  const bool takes_more = view.storage_type == NANOARROW_TYPE_STRING_VIEW ||
                          view.storage_type == NANOARROW_TYPE_BINARY_VIEW;
  if (array.n_buffers < fixed || (array.n_buffers > fixed && !takes_more) ||
      (fixed > 0 && array.buffers == nullptr)) {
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
}

}  // namespace

void check_children(const ArrowSchema& schema, const ArrowArray& array, const Site& site) {
  if (array.n_children != schema.n_children ||
      (array.n_children > 0 && array.children == nullptr) ||
      (array.dictionary != nullptr) != (schema.dictionary != nullptr)) {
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
