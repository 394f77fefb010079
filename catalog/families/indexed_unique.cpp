#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/indexed_unique.hpp>
#include <serrate/reference/indexed_unique.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("indexed_unique",
                    {
                        SERRATE_ENTRY("IndexedArray_ranges_next_64", indexed_array::ranges_next,
                                      SERRATE_OFFSET_TYPES,
                                      "index starts stops lists next_starts next_stops total"),
                        SERRATE_ENTRY("IndexedArray_ranges_carry_next_64",
                                      indexed_array::ranges_carry_next, SERRATE_OFFSET_TYPES,
                                      "index starts stops lists carry"),
                        SERRATE_ENTRY("IndexedArray_unique_next_index_and_offsets_64",
                                      indexed_array::unique_next_index_and_offsets,
                                      SERRATE_NO_TYPES, "index next_offsets offsets flags lists"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
