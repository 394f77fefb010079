#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/slicing_ranges.hpp>
#include <serrate/reference/slicing_ranges.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "slicing_ranges",
    {
        SERRATE_ENTRY("ListArray_getitem_next_range_carrylength",
                      list_array::getitem_next_range_carrylength, SERRATE_OFFSET_TYPES,
                      "total starts stops lists start stop step"),
        SERRATE_ENTRY("ListArray_getitem_next_range", list_array::getitem_next_range,
                      SERRATE_OFFSET_TYPES, "offsets carry starts stops lists start stop step"),
        SERRATE_ENTRY("ListArray_getitem_next_range_counts", list_array::getitem_next_range_counts,
                      SERRATE_OFFSET_TYPES, "total offsets lists"),
        SERRATE_ENTRY("ListArray_getitem_next_range_spreadadvanced",
                      list_array::getitem_next_range_spreadadvanced, SERRATE_OFFSET_TYPES,
                      "new_advanced advanced offsets lists"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
