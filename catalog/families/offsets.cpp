#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/offsets.hpp>
#include <serrate/reference/offsets.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "offsets",
    {
        SERRATE_ENTRY("progression", list_offsets::progression, SERRATE_INDEX_AND_BYTE,
                      "out length first step"),
        SERRATE_ENTRY("shift_positions", list_offsets::shift_positions, SERRATE_OFFSET_TYPES,
                      "out positions length shift"),
        SERRATE_ENTRY("check_offsets", list_offsets::check_offsets, SERRATE_SIGNED_OFFSET_TYPES,
                      "offsets lists content_size", Error::start_negative, Error::offsets_decrease,
                      Error::offsets_beyond_content),
        SERRATE_ENTRY("check_equal", list_offsets::check_equal, SERRATE_COMPARED_OFFSETS,
                      "left right length", Error::slice_length_differs),
        SERRATE_ENTRY("offsets_of_counts", list_offsets::offsets_of_counts,
                      SERRATE_SIGNED_OFFSET_TYPES, "total offsets counts lists",
                      Error::stops_before_starts),
        SERRATE_ENTRY("repeat", list_offsets::repeat, SERRATE_NO_TYPES,
                      "out values offsets lists parents"),
    },
    Origin::serrate);

}  // namespace
}  // namespace serrate::detail::catalog
