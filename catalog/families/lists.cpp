#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/lists.hpp>
#include <serrate/reference/lists.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "lists",
    {
        SERRATE_ENTRY("ListArray_validity", list_array::validity, SERRATE_OFFSET_TYPES,
                      "starts stops lists content_size", Error::start_after_stop,
                      Error::start_negative, Error::stop_beyond_content),
        SERRATE_ENTRY("ListArray_compact_offsets", list_array::compact_offsets,
                      SERRATE_OFFSET_TYPES, "offsets starts stops lists",
                      Error::stops_before_starts),
        SERRATE_ENTRY("ListArray_broadcast_tooffsets", list_array::broadcast_tooffsets,
                      SERRATE_OFFSET_TYPES, "carry offsets offset_count starts stops content_size",
                      Error::stops_beyond_content, Error::broadcast_offsets_decrease,
                      Error::cannot_broadcast),
        SERRATE_ENTRY("ListArray_min_range", list_array::min_range, SERRATE_OFFSET_TYPES,
                      "shortest starts stops lists"),
        SERRATE_ENTRY("ListArray_fill", list_array::fill, SERRATE_OFFSET_TYPES,
                      "new_starts starts_slot new_stops stops_slot starts stops lists base"),
        SERRATE_ENTRY("ListArray_localindex", list_array::localindex, SERRATE_OFFSET_TYPES,
                      "ranks offsets lists"),
        SERRATE_ENTRY("ListOffsetArray_toRegularArray", list_offset_array::to_regular_array,
                      SERRATE_OFFSET_TYPES, "size offsets offset_count", Error::offsets_decrease,
                      Error::not_regular),
        SERRATE_ENTRY("ListOffsetArray_flatten_offsets", list_offset_array::flatten_offsets,
                      SERRATE_OFFSET_TYPES, "offsets outer outer_count inner"),
        SERRATE_ENTRY("ListOffsetArray_drop_none_indexes", list_offset_array::drop_none_indexes,
                      SERRATE_SIGNED_OFFSET_TYPES,
                      "new_offsets index offsets offset_count index_size",
                      Error::offsets_beyond_content),
        SERRATE_ENTRY("RegularArray_localindex", regular_array::localindex, SERRATE_NO_TYPES,
                      "ranks size lists"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
