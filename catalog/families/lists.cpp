#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/lists.hpp>
#include <serrate/reference/lists.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family("lists",
                    {
                        SERRATE_ENTRY("ListArray_validity", list_array::validity,
                                      SERRATE_OFFSET_TYPES, "starts stops lists content_size",
                                      Error::start_after_stop, Error::start_negative,
                                      Error::stop_beyond_content),
                        SERRATE_ENTRY("ListArray_compact_offsets", list_array::compact_offsets,
                                      SERRATE_OFFSET_TYPES, "offsets starts stops lists",
                                      Error::stops_before_starts),
                        SERRATE_ENTRY("ListArray_localindex", list_array::localindex,
                                      SERRATE_OFFSET_TYPES, "ranks offsets lists"),
                    });

}  // namespace
}  // namespace serrate::detail::catalog
