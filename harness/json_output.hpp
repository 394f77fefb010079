#pragma once

#include <filesystem>
#include <vector>

namespace serrate::detail::harness {

/// A kind of JSON file that a program writes.
struct JsonKind {
  const char* name;
  const char* mark;  ///< A JSON pointer to something that only this kind has.
};

/// `files::check_outputs` for one JSON file, or for none if `path` is empty.
void check_json_output(const std::filesystem::path& path, const JsonKind& kind,
                       const std::vector<std::filesystem::path>& inputs = {});

}  // namespace serrate::detail::harness
