#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/strings_order.hpp>
#include <serrate/reference/strings_order.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "strings_order",
    {
        SERRATE_ENTRY("ListOffsetArray_argsort_strings", list_offset_array::argsort_strings,
                      SERRATE_OFFSET_TYPES,
                      "carry parents strings bytes starts stops stable ascending local"),
        SERRATE_ENTRY("NumpyArray_sort_asstrings_uint8", numpy_array::sort_asstrings,
                      SERRATE_NO_TYPES,
                      "sorted bytes offsets offset_count sorted_offsets ascending stable"),
        SERRATE_ENTRY("NumpyArray_unique_strings", numpy_array::unique_strings, SERRATE_NO_TYPES,
                      "bytes offsets offset_count kept_offsets kept_count"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
