#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/sorting.hpp>
#include <serrate/reference/sorting.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("sorting",
                    {
                        SERRATE_ENTRY("sort", sorting::sort, SERRATE_ITEM_TYPES,
                                      "sorted items length offsets offset_count ascending stable"),
                        SERRATE_ENTRY("argsort", sorting::argsort, SERRATE_ARGSORT_TYPES,
                                      "ranks items length offsets offset_count ascending stable"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
