#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/strings_padding.hpp>
#include <serrate/reference/strings_padding.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "strings_padding",
    {
        SERRATE_ENTRY("NumpyArray_prepare_utf8_to_utf32_padded",
                      numpy_array::prepare_utf8_to_utf32_padded, SERRATE_OFFSET_TYPES,
                      "bytes offsets offset_count longest", Error::invalid_utf8),
        SERRATE_ENTRY("NumpyArray_utf8_to_utf32_padded", numpy_array::utf8_to_utf32_padded,
                      SERRATE_OFFSET_TYPES, "bytes offsets offset_count width rows",
                      Error::invalid_utf8),
        SERRATE_ENTRY("NumpyArray_pad_zero_to_length", numpy_array::pad_zero_to_length,
                      SERRATE_OFFSET_TYPES, "bytes offsets offset_count width rows"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
