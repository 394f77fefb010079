#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/unions_ranks.hpp>
#include <serrate/reference/unions_ranks.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "unions_ranks",
    {
        SERRATE_ENTRY("UnionArray_regular_index_getsize", union_array::regular_index_getsize,
                      SERRATE_TAG_TYPES, "contents tags length"),
        SERRATE_ENTRY("UnionArray_regular_index", union_array::regular_index,
                      SERRATE_ANY_TAG_AND_INDEX, "index counts contents tags length"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
