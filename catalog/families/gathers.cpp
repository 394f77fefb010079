#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/gathers.hpp>
#include <serrate/reference/gathers.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "gathers",
    {
        SERRATE_ENTRY("copy_items", gathers::copy_items, SERRATE_UNSIGNED_TYPES,
                      "out items length"),
        SERRATE_ENTRY("gather", gathers::gather, SERRATE_UNSIGNED_TYPES,
                      "out items index length shift zero_outside"),
        SERRATE_ENTRY("gather_joined", gathers::gather_joined, SERRATE_UNSIGNED_TYPES,
                      "out left left_size right right_size index length"),
        SERRATE_ENTRY("join_items", gathers::join_items, SERRATE_UNSIGNED_TYPES,
                      "out new_offsets left left_offsets right right_offsets lists"),
        SERRATE_ENTRY("choose", gathers::choose, SERRATE_UNSIGNED_TYPES,
                      "out mask if_set if_clear length"),
    },
    Origin::serrate);

}  // namespace
}  // namespace serrate::detail::catalog
