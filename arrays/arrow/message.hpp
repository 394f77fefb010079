#pragma once

#include <string_view>

#include <serrate/arrays/arrow/common.hpp>

namespace serrate::detail::arrays {

/// Refuses a schema that is corrupt, or that refers to its own parts so often that it unfolds to
/// many times its size. Unlike nanoarrow's verifier, it takes time in proportion to the bytes.
void check_unfolding(std::string_view flatbuffer, const Site& site);

/// Refuses what a verified IPC message may still hold and nanoarrow would take on trust: unknown
/// kinds, absent tables, and buffers that leave the body, are misaligned or claim too much. Returns
/// the rows of a record batch, and else 0.
Index check_message(std::string_view flatbuffer, std::string_view body, const Site& site);

}  // namespace serrate::detail::arrays
