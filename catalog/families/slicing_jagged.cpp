#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/slicing_jagged.hpp>
#include <serrate/reference/slicing_jagged.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "slicing_jagged",
    {
        SERRATE_ENTRY("ListArray_getitem_jagged_carrylen", list_array::getitem_jagged_carrylen,
                      SERRATE_NO_TYPES, "total slice_starts slice_stops lists"),
        SERRATE_ENTRY("ListArray_getitem_jagged_apply", list_array::getitem_jagged_apply,
                      SERRATE_OFFSET_TYPES,
                      "offsets carry slice_starts slice_stops lists index index_size starts stops "
                      "content_size",
                      Error::slice_stops_before_starts, Error::slice_beyond_content,
                      Error::stops_before_starts, Error::stops_beyond_content,
                      Error::index_out_of_range),
        SERRATE_ENTRY("ListArray_getitem_jagged_descend", list_array::getitem_jagged_descend,
                      SERRATE_OFFSET_TYPES, "offsets slice_starts slice_stops lists starts stops",
                      Error::slice_length_differs),
        SERRATE_ENTRY("ListArray_getitem_jagged_expand", list_array::getitem_jagged_expand,
                      SERRATE_OFFSET_TYPES,
                      "slice_starts slice_stops slice_offsets carry starts stops size lists",
                      Error::stops_before_starts, Error::slice_does_not_fit),
        SERRATE_ENTRY("RegularArray_getitem_jagged_expand", regular_array::getitem_jagged_expand,
                      SERRATE_NO_TYPES, "slice_starts slice_stops slice_offsets size lists"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
