#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/plumbing_positions.hpp>
#include <serrate/reference/plumbing_positions.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "plumbing_positions",
    {
        SERRATE_ENTRY("NumpyArray_reduce_adjust_starts_64", numpy_array::reduce_adjust_starts,
                      SERRATE_NO_TYPES, "positions lists unused_offsets starts"),
        SERRATE_ENTRY("NumpyArray_reduce_adjust_starts_shifts_64",
                      numpy_array::reduce_adjust_starts_shifts, SERRATE_NO_TYPES,
                      "positions lists unused_offsets starts shifts"),
        SERRATE_ENTRY("NumpyArray_rearrange_shifted", numpy_array::rearrange_shifted,
                      SERRATE_NO_TYPES, "ranks shifts length offsets lists parents starts"),
        SERRATE_ENTRY("NumpyArray_reduce_mask_ByteMaskedArray_64",
                      numpy_array::reduce_mask_byte_masked_array, SERRATE_NO_TYPES,
                      "mask offsets lists"),
        SERRATE_ENTRY("ListOffsetArray_reduce_local_nextparents_64",
                      list_offset_array::reduce_local_nextparents, SERRATE_OFFSET_TYPES,
                      "parents offsets lists length"),
        SERRATE_ENTRY("RegularArray_reduce_local_nextparents_64",
                      regular_array::reduce_local_nextparents, SERRATE_NO_TYPES,
                      "parents size lists"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
