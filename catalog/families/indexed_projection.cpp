#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/indexed_projection.hpp>
#include <serrate/reference/indexed_projection.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "indexed_projection",
    {
        SERRATE_ENTRY("IndexedArray_numnull", indexed_array::numnull, SERRATE_OFFSET_TYPES,
                      "count index length"),
        SERRATE_ENTRY("IndexedArray_numnull_parents", indexed_array::numnull_parents,
                      SERRATE_OFFSET_TYPES, "flags count index length"),
        SERRATE_ENTRY("IndexedArray_validity", indexed_array::validity, SERRATE_OFFSET_TYPES,
                      "index length content_size is_option", Error::index_negative,
                      Error::index_beyond_content),
        SERRATE_ENTRY("IndexedArray_getitem_nextcarry", indexed_array::getitem_nextcarry,
                      SERRATE_OFFSET_TYPES, "carry index length content_size",
                      Error::index_out_of_range),
        SERRATE_ENTRY("IndexedArray_flatten_nextcarry", indexed_array::flatten_nextcarry,
                      SERRATE_OFFSET_TYPES, "carry index length content_size",
                      Error::index_out_of_range),
        SERRATE_ENTRY("IndexedArray_getitem_nextcarry_outindex",
                      indexed_array::getitem_nextcarry_outindex, SERRATE_OFFSET_TYPES,
                      "carry next_index index length content_size", Error::index_out_of_range),
        SERRATE_ENTRY("IndexedArray_simplify", indexed_array::simplify, SERRATE_OFFSET_PAIRS,
                      "composed outer outer_length inner inner_length", Error::index_out_of_range),
        SERRATE_ENTRY("IndexedArray_overlay_mask", indexed_array::overlay_mask,
                      SERRATE_OFFSET_TYPES, "masked mask index length"),
        SERRATE_ENTRY("IndexedArray_flatten_none2empty", indexed_array::flatten_none2empty,
                      SERRATE_OFFSET_TYPES, "next_offsets index length offsets offsets_length",
                      Error::flatten_offset_out_of_range),
    });

}  // namespace
}  // namespace serrate::detail::catalog
