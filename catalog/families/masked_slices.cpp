#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/masked_slices.hpp>
#include <serrate/reference/masked_slices.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "masked_slices",
    {
        SERRATE_ENTRY("Content_getitem_next_missing_jagged_getmaskstartstop",
                      content::getitem_next_missing_jagged_getmaskstartstop, SERRATE_NO_TYPES,
                      "index offsets positions starts stops length"),
        SERRATE_ENTRY("MaskedArray_getitem_next_jagged_project",
                      masked_array::getitem_next_jagged_project, SERRATE_OFFSET_TYPES,
                      "index starts stops next_starts next_stops length"),
        SERRATE_ENTRY("missing_repeat", indexing::missing_repeat, SERRATE_NO_TYPES,
                      "repeated index length lists size"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
