// Takes arrays of the C interfaces in.
#include <nanoarrow/nanoarrow_device.h>

#include <serrate/arrays/arrow/importer.hpp>

namespace serrate::detail::arrays {
namespace {

/// Arrays of nulls, runs and empty fixed-size lists take no room in a file, so that a corrupt
/// length would go unnoticed until it had used all memory. A fuzzer has no time for so many.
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
  if (view.dictionary != nullptr) check_lengths(*view.dictionary, unbacked, site);
  if (!backed) unbacked = greater(unbacked, view.length);
  return backed;
}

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
  return Importer(call, importing, owner)
      .import({schema, view, begin, end - begin, site}, importing.type, {});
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
