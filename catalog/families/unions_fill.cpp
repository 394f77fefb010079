#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/unions_fill.hpp>
#include <serrate/reference/unions_fill.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "unions_fill",
    {
        SERRATE_ENTRY("UnionArray_fillindex", union_array::fillindex, SERRATE_OFFSET_TYPES,
                      "new_index slot index length"),
        SERRATE_ENTRY("UnionArray_fillindex_count", union_array::fillindex_count, SERRATE_NO_TYPES,
                      "new_index slot length"),
        SERRATE_ENTRY("UnionArray_filltags", union_array::filltags, SERRATE_NO_TYPES,
                      "new_tags slot tags length base", Error::tag_overflow),
        SERRATE_ENTRY("UnionArray_filltags_const", union_array::filltags_const, SERRATE_NO_TYPES,
                      "new_tags slot length base", Error::tag_overflow),
        SERRATE_ENTRY("UnionArray_fillna", union_array::fillna, SERRATE_OFFSET_TYPES,
                      "new_index index length"),
        SERRATE_ENTRY("UnionArray_nestedfill_tags_index", union_array::nestedfill_tags_index,
                      SERRATE_TAG_AND_INDEX, "tags index cursors tag counts lists"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
