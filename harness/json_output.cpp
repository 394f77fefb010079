#include <serrate/harness/json_output.hpp>

#include <serrate/files/output.hpp>
#include <serrate/harness/input_file.hpp>
#include <serrate/harness/json_field.hpp>

namespace serrate::detail::harness {

void check_json_output(const std::filesystem::path& path, const JsonKind& kind,
                       const std::vector<std::filesystem::path>& inputs) {
  const auto is_of_kind = [&](const std::filesystem::path& old) {
    try {
      return parse_json(read_file(old), "").contains(nlohmann::json::json_pointer(kind.mark));
    } catch (const FileError&) {
      return false;
    }
  };
  files::check_outputs({{path, kind.name, is_of_kind}}, inputs);
}

}  // namespace serrate::detail::harness
