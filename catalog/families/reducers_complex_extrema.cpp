#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/reducers_complex_extrema.hpp>
#include <serrate/reference/reducers_complex_extrema.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("reducers_complex_extrema",
                    {
                        SERRATE_ENTRY("reduce_argmax_complex", reducers::argmax_complex,
                                      SERRATE_FLOAT_TYPES, "positions items offsets lists"),
                        SERRATE_ENTRY("reduce_argmin_complex", reducers::argmin_complex,
                                      SERRATE_FLOAT_TYPES, "positions items offsets lists"),
                        SERRATE_ENTRY("reduce_max_complex", reducers::max_complex,
                                      SERRATE_FLOAT_TYPES, "extrema items offsets lists identity"),
                        SERRATE_ENTRY("reduce_min_complex", reducers::min_complex,
                                      SERRATE_FLOAT_TYPES, "extrema items offsets lists identity"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
