#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/encodings.hpp>
#include <serrate/reference/encodings.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "encodings",
    {
        SERRATE_ENTRY("convert_numbers", encodings::convert_numbers, SERRATE_NO_TYPES,
                      "out out_kind numbers kind length", Error::number_does_not_fit),
        SERRATE_ENTRY("pack_bits", encodings::pack_bits, SERRATE_NO_TYPES, "bits mask length"),
        SERRATE_ENTRY("check_utf8", encodings::check_utf8, SERRATE_SIGNED_OFFSET_TYPES,
                      "bytes length offsets lists", Error::invalid_utf8),
    },
    Origin::serrate);

}  // namespace
}  // namespace serrate::detail::catalog
