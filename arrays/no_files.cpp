// Stands in for ../files in a build without Arrow's own library.
#include <serrate/arrays/arrow/common.hpp>

namespace serrate::detail::arrays {
namespace {

constexpr const char* cause = "this Serrate was built with SERRATE_ARROW_FILES off";

}  // namespace

std::shared_ptr<Batches> read_table(const std::filesystem::path& path) {
  Site{"ArrowTable", path.string()}.refuse(cause);
}

void write_table(Runtime& /*host*/, const std::filesystem::path& path,
                 const std::vector<NamedColumn>& /*columns*/, FileFormat format) {
  Site{format == FileFormat::parquet ? "write_parquet" : "write_arrow", path.string()}.refuse(
      cause);
}

}  // namespace serrate::detail::arrays
