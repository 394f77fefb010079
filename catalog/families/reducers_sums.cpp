#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/reducers_sums.hpp>
#include <serrate/reference/reducers_sums.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("reducers_sums",
                    {
                        SERRATE_ENTRY("reduce_sum", reducers::sum, SERRATE_SUM_PAIRS,
                                      "sums items offsets lists"),
                        SERRATE_ENTRY("reduce_sum_complex", reducers::sum_complex,
                                      SERRATE_FLOAT_TYPES, "sums items offsets lists"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
