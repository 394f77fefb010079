#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/indexed_reduce.hpp>
#include <serrate/reference/indexed_reduce.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "indexed_reduce",
    {
        SERRATE_ENTRY("IndexedArray_reduce_next_64", indexed_array::reduce_next,
                      SERRATE_OFFSET_TYPES, "carry next_offsets next_index index offsets lists"),
        SERRATE_ENTRY("IndexedArray_reduce_next_nonlocal_nextshifts_64",
                      indexed_array::reduce_next_nonlocal_nextshifts, SERRATE_OFFSET_TYPES,
                      "next_shifts index length"),
        SERRATE_ENTRY("IndexedArray_reduce_next_nonlocal_nextshifts_fromshifts_64",
                      indexed_array::reduce_next_nonlocal_nextshifts_fromshifts,
                      SERRATE_OFFSET_TYPES, "next_shifts index length shifts"),
        SERRATE_ENTRY("IndexedArray_index_of_nulls", indexed_array::index_of_nulls,
                      SERRATE_OFFSET_TYPES, "nulls index offsets lists starts"),
        SERRATE_ENTRY("IndexedArray_local_preparenext_64", indexed_array::local_preparenext,
                      SERRATE_NO_TYPES, "carry starts offsets next_offsets lists"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
