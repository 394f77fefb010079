#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/masks.hpp>
#include <serrate/reference/masks.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("masks",
                    {
                        SERRATE_ENTRY("mask_of_both", masks::mask_of_both, SERRATE_NO_TYPES,
                                      "mask left right length negate"),
                        SERRATE_ENTRY("mask_of_present", masks::mask_of_present, SERRATE_NO_TYPES,
                                      "mask index length"),
                        SERRATE_ENTRY("mask_of_non_empty", masks::mask_of_non_empty,
                                      SERRATE_NO_TYPES, "mask offsets lists"),
                        SERRATE_ENTRY("positions_or", masks::positions_or, SERRATE_NO_TYPES,
                                      "positions mask length fallback"),
                        SERRATE_ENTRY("ranks_of_set", masks::ranks_of_set, SERRATE_NO_TYPES,
                                      "ranks mask length"),
                        SERRATE_ENTRY("mask_lists", masks::mask_lists, SERRATE_SIGNED_OFFSET_TYPES,
                                      "positions new_offsets mask length offsets offset_count",
                                      Error::slice_does_not_fit, Error::offsets_decrease),
                        SERRATE_ENTRY("keep_items", masks::keep_items, SERRATE_UNSIGNED_TYPES,
                                      "out items mask length"),
                        SERRATE_ENTRY("offsets_of_kept", masks::offsets_of_kept, SERRATE_NO_TYPES,
                                      "new_offsets mask length offsets offset_count"),
                    },
                    Origin::serrate);

}  // namespace
}  // namespace serrate::detail::catalog
