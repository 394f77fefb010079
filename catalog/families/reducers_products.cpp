#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/reducers_products.hpp>
#include <serrate/reference/reducers_products.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("reducers_products",
                    {
                        SERRATE_ENTRY("reduce_prod", reducers::prod, SERRATE_PRODUCT_PAIRS,
                                      "products items offsets lists"),
                        SERRATE_ENTRY("reduce_prod_complex", reducers::prod_complex,
                                      SERRATE_FLOAT_TYPES, "products items offsets lists"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
