#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/plumbing_transpose.hpp>
#include <serrate/reference/plumbing_transpose.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "plumbing_transpose",
    {
        SERRATE_ENTRY("ListOffsetArray_reduce_nonlocal_maxcount_offsetscopy_64",
                      list_offset_array::reduce_nonlocal_maxcount_offsetscopy, SERRATE_NO_TYPES,
                      "longest copy offsets rows"),
        SERRATE_ENTRY("ListOffsetArray_reduce_nonlocal_preparenext_64",
                      list_offset_array::reduce_nonlocal_preparenext, SERRATE_NO_TYPES,
                      "carry slot_offsets unused_items last_slot filled filled_size unused_copy "
                      "offsets unused_rows group_offsets groups columns"),
        SERRATE_ENTRY("ListOffsetArray_reduce_nonlocal_outstartsstops_64",
                      list_offset_array::reduce_nonlocal_outstartsstops, SERRATE_NO_TYPES,
                      "starts stops filled slots groups"),
        SERRATE_ENTRY("ListOffsetArray_reduce_nonlocal_nextshifts_64",
                      list_offset_array::reduce_nonlocal_nextshifts, SERRATE_NO_TYPES,
                      "lacking skipped shifts offsets unused_rows unused_starts group_offsets "
                      "groups columns items carry"),
        SERRATE_ENTRY("ListOffsetArray_local_preparenext_64", list_offset_array::local_preparenext,
                      SERRATE_NO_TYPES, "carry index length"),
        SERRATE_ENTRY("RegularArray_reduce_nonlocal_preparenext_64",
                      regular_array::reduce_nonlocal_preparenext, SERRATE_NO_TYPES,
                      "carry slot_offsets group_offsets size unused_rows groups"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
