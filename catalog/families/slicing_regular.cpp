#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/slicing_regular.hpp>
#include <serrate/reference/slicing_regular.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "slicing_regular",
    {
        SERRATE_ENTRY("RegularArray_getitem_next_at", regular_array::getitem_next_at,
                      SERRATE_NO_TYPES, "carry at lists size", Error::index_out_of_range),
        SERRATE_ENTRY("RegularArray_getitem_next_array_regularize",
                      regular_array::getitem_next_array_regularize, SERRATE_NO_TYPES,
                      "ranks index index_size size", Error::index_out_of_range),
        SERRATE_ENTRY("RegularArray_getitem_next_array_advanced",
                      regular_array::getitem_next_array_advanced, SERRATE_NO_TYPES,
                      "carry new_advanced advanced ranks lists size"),
        SERRATE_ENTRY("RegularArray_getitem_next_array", regular_array::getitem_next_array,
                      SERRATE_NO_TYPES, "carry new_advanced ranks lists rank_count size"),
        SERRATE_ENTRY("RegularArray_getitem_next_range", regular_array::getitem_next_range,
                      SERRATE_NO_TYPES, "carry first step lists size new_size"),
        SERRATE_ENTRY("RegularArray_getitem_next_range_spreadadvanced",
                      regular_array::getitem_next_range_spreadadvanced, SERRATE_NO_TYPES,
                      "new_advanced advanced lists new_size"),
        SERRATE_ENTRY("RegularArray_getitem_carry", regular_array::getitem_carry, SERRATE_NO_TYPES,
                      "carry picks pick_count size"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
