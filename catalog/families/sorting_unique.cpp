#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/sorting_unique.hpp>
#include <serrate/reference/sorting_unique.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("sorting_unique",
                    {
                        SERRATE_ENTRY("unique_ranges", sorting::unique_ranges, SERRATE_NUMBER_TYPES,
                                      "items offsets offset_count kept_offsets"),
                        SERRATE_ENTRY("unique_ranges_bool", sorting::unique_ranges,
                                      SERRATE_BOOL_TYPE, "items offsets offset_count kept_offsets"),
                        SERRATE_ENTRY("unique_offsets", sorting::unique_offsets,
                                      SERRATE_SIGNED_TYPES,
                                      "restored offset_count offsets starts lists"),
                        SERRATE_ENTRY("NumpyArray_subrange_equal", numpy_array::subrange_equal,
                                      SERRATE_NUMBER_TYPES, "items starts stops length equal"),
                        SERRATE_ENTRY("NumpyArray_subrange_equal_bool", numpy_array::subrange_equal,
                                      SERRATE_BOOL_TYPE, "items starts stops length equal"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
