#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/combinations.hpp>
#include <serrate/reference/combinations.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "combinations",
    {
        SERRATE_ENTRY("ListArray_combinations_length", list_array::combinations_length,
                      SERRATE_OFFSET_TYPES, "total offsets width replacement starts stops lists",
                      Error::combinations_overflow),
        SERRATE_ENTRY("ListArray_combinations", list_array::combinations, SERRATE_OFFSET_TYPES,
                      "columns totals unused width replacement starts stops lists"),
        SERRATE_ENTRY("RegularArray_combinations_64", regular_array::combinations, SERRATE_NO_TYPES,
                      "columns totals unused width replacement size lists"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
