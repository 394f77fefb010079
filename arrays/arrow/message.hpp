#pragma once

#include <string_view>

#include <serrate/arrays/arrow/common.hpp>

namespace serrate::detail::arrays {

/// Refuses what a verified IPC message may still hold and nanoarrow would take on trust: absent
/// tables, and buffers that leave the body. Returns the rows of a record batch, and else 0.
Index check_message(std::string_view flatbuffer, const Site& site);

}  // namespace serrate::detail::arrays
