#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/reducers_moments.hpp>
#include <serrate/reference/reducers_moments.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("reducers_moments",
                    {
                        SERRATE_ENTRY("reduce_sumofsquares", reducers::sumofsquares,
                                      SERRATE_ITEM_TYPES, "sums items offsets lists"),
                        SERRATE_ENTRY("reduce_centered_sumofsquares",
                                      reducers::centered_sumofsquares, SERRATE_ITEM_TYPES,
                                      "sums items offsets lists means"),
                        SERRATE_ENTRY("reduce_sumofpowers", reducers::sumofpowers,
                                      SERRATE_ITEM_TYPES, "sums items offsets lists exponent"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
