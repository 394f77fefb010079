#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/masked.hpp>
#include <serrate/reference/masked.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "masked",
    {
        SERRATE_ENTRY("BitMaskedArray_to_ByteMaskedArray", bit_masked_array::to_byte_masked_array,
                      SERRATE_NO_TYPES, "mask bits bytes valid_when lsb_order"),
        SERRATE_ENTRY("BitMaskedArray_to_IndexedOptionArray",
                      bit_masked_array::to_indexed_option_array, SERRATE_NO_TYPES,
                      "index bits bytes valid_when lsb_order"),
        SERRATE_ENTRY("ByteMaskedArray_numnull", byte_masked_array::numnull, SERRATE_NO_TYPES,
                      "count mask length valid_when"),
        SERRATE_ENTRY("ByteMaskedArray_toIndexedOptionArray",
                      byte_masked_array::to_indexed_option_array, SERRATE_NO_TYPES,
                      "index mask length valid_when"),
        SERRATE_ENTRY("ByteMaskedArray_overlay_mask", byte_masked_array::overlay_mask,
                      SERRATE_NO_TYPES, "combined overlay mask length valid_when"),
        SERRATE_ENTRY("ByteMaskedArray_getitem_nextcarry", byte_masked_array::getitem_nextcarry,
                      SERRATE_NO_TYPES, "carry mask length valid_when"),
        SERRATE_ENTRY("ByteMaskedArray_getitem_nextcarry_outindex",
                      byte_masked_array::getitem_nextcarry_outindex, SERRATE_NO_TYPES,
                      "carry next_index mask length valid_when"),
        SERRATE_ENTRY("ByteMaskedArray_reduce_next_64", byte_masked_array::reduce_next,
                      SERRATE_NO_TYPES,
                      "carry next_offsets next_index mask offsets lists valid_when"),
        SERRATE_ENTRY("ByteMaskedArray_reduce_next_nonlocal_nextshifts_64",
                      byte_masked_array::reduce_next_nonlocal_nextshifts, SERRATE_NO_TYPES,
                      "next_shifts mask length valid_when"),
        SERRATE_ENTRY("ByteMaskedArray_reduce_next_nonlocal_nextshifts_fromshifts_64",
                      byte_masked_array::reduce_next_nonlocal_nextshifts_fromshifts,
                      SERRATE_NO_TYPES, "next_shifts mask length valid_when shifts"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
