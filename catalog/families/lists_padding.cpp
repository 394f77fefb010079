#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/lists_padding.hpp>
#include <serrate/reference/lists_padding.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "lists_padding",
    {
        SERRATE_ENTRY("ListArray_rpad_and_clip_length_axis1",
                      list_array::rpad_and_clip_length_axis1, SERRATE_OFFSET_TYPES,
                      "total starts stops target lists"),
        SERRATE_ENTRY("ListArray_rpad_axis1", list_array::rpad_axis1, SERRATE_OFFSET_TYPES,
                      "index starts stops new_starts new_stops target lists"),
        SERRATE_ENTRY("ListOffsetArray_rpad_length_axis1", list_offset_array::rpad_length_axis1,
                      SERRATE_OFFSET_TYPES, "new_offsets offsets lists target total"),
        SERRATE_ENTRY("ListOffsetArray_rpad_axis1", list_offset_array::rpad_axis1,
                      SERRATE_OFFSET_TYPES, "index offsets lists target"),
        SERRATE_ENTRY("ListOffsetArray_rpad_and_clip_axis1", list_offset_array::rpad_and_clip_axis1,
                      SERRATE_OFFSET_TYPES, "index offsets lists target"),
        SERRATE_ENTRY("RegularArray_rpad_and_clip_axis1", regular_array::rpad_and_clip_axis1,
                      SERRATE_NO_TYPES, "index target size lists"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
