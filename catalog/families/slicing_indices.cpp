#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/slicing_indices.hpp>
#include <serrate/reference/slicing_indices.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "slicing_indices",
    {
        SERRATE_ENTRY("ListArray_getitem_next_at", list_array::getitem_next_at,
                      SERRATE_OFFSET_TYPES, "carry starts stops lists at",
                      Error::index_out_of_range),
        SERRATE_ENTRY("ListArray_getitem_next_array", list_array::getitem_next_array,
                      SERRATE_OFFSET_TYPES,
                      "carry new_advanced starts stops index lists index_size content_size",
                      Error::stops_before_starts, Error::stops_beyond_content,
                      Error::index_out_of_range),
        SERRATE_ENTRY("ListArray_getitem_next_array_advanced",
                      list_array::getitem_next_array_advanced, SERRATE_OFFSET_TYPES,
                      "carry new_advanced starts stops index advanced lists content_size",
                      Error::stops_before_starts, Error::stops_beyond_content,
                      Error::index_out_of_range),
    });

}  // namespace
}  // namespace serrate::detail::catalog
