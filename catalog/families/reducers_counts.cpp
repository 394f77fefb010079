#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/reducers_counts.hpp>
#include <serrate/reference/reducers_counts.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("reducers_counts",
                    {
                        SERRATE_ENTRY("reduce_count_64", reducers::count, SERRATE_NO_TYPES,
                                      "counts offsets lists"),
                        SERRATE_ENTRY("reduce_countnonzero", reducers::countnonzero,
                                      SERRATE_ITEM_TYPES, "counts items offsets lists"),
                        SERRATE_ENTRY("reduce_countnonzero_complex", reducers::countnonzero_complex,
                                      SERRATE_FLOAT_TYPES, "counts items offsets lists"),
                        SERRATE_ENTRY("reduce_sum_int64_bool_64", reducers::sum_int64_bool,
                                      SERRATE_NO_TYPES, "counts items offsets lists"),
                        SERRATE_ENTRY("reduce_sum_int32_bool_64", reducers::sum_int32_bool,
                                      SERRATE_NO_TYPES, "counts items offsets lists"),
                        SERRATE_ENTRY("reduce_sum_bool", reducers::sum_bool, SERRATE_ITEM_TYPES,
                                      "answers items offsets lists"),
                        SERRATE_ENTRY("reduce_sum_bool_complex", reducers::sum_bool_complex,
                                      SERRATE_FLOAT_TYPES, "answers items offsets lists"),
                        SERRATE_ENTRY("reduce_prod_bool", reducers::prod_bool, SERRATE_ITEM_TYPES,
                                      "answers items offsets lists"),
                        SERRATE_ENTRY("reduce_prod_bool_complex", reducers::prod_bool_complex,
                                      SERRATE_FLOAT_TYPES, "answers items offsets lists"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
