#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/carries.hpp>
#include <serrate/reference/carries.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "carries",
    {
        SERRATE_ENTRY("carry_of_ranks", carries::carry_of_ranks, SERRATE_SIGNED_OFFSET_TYPES,
                      "carry offsets index mask lists", Error::index_out_of_range),
        SERRATE_ENTRY("carry_of_firsts", carries::carry_of_firsts, SERRATE_SIGNED_OFFSET_TYPES,
                      "carry offsets lists"),
        SERRATE_ENTRY("carry_of_items", carries::carry_of_items, SERRATE_NO_TYPES,
                      "carry offsets picks ranks length", Error::index_out_of_range),
        SERRATE_ENTRY("offsets_of_picks", carries::offsets_of_picks, SERRATE_SIGNED_OFFSET_TYPES,
                      "new_offsets offsets picks length"),
        SERRATE_ENTRY("carry_of_picks", carries::carry_of_picks, SERRATE_SIGNED_OFFSET_TYPES,
                      "carry new_offsets offsets picks length"),
        SERRATE_ENTRY("offsets_of_cross", carries::offsets_of_cross, SERRATE_SIGNED_OFFSET_PAIRS,
                      "new_offsets left right lists"),
        SERRATE_ENTRY("carries_of_cross", carries::carries_of_cross, SERRATE_SIGNED_OFFSET_PAIRS,
                      "left_carry right_carry new_offsets left right lists"),
        SERRATE_ENTRY("join_lists", carries::join_lists, SERRATE_SIGNED_OFFSET_PAIRS,
                      "new_offsets carry left right lists left_size"),
    },
    Origin::serrate);

}  // namespace
}  // namespace serrate::detail::catalog
