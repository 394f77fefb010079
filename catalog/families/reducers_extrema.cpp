#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/reducers_extrema.hpp>
#include <serrate/reference/reducers_extrema.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("reducers_extrema",
                    {
                        SERRATE_ENTRY("reduce_max", reducers::max, SERRATE_NUMBER_TYPES,
                                      "extrema items offsets lists identity"),
                        SERRATE_ENTRY("reduce_min", reducers::min, SERRATE_NUMBER_TYPES,
                                      "extrema items offsets lists identity"),
                        SERRATE_ENTRY("reduce_argmax", reducers::argmax, SERRATE_NUMBER_TYPES,
                                      "positions items offsets starts lists"),
                        SERRATE_ENTRY("reduce_argmin", reducers::argmin, SERRATE_NUMBER_TYPES,
                                      "positions items offsets starts lists"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
