#include <serrate/arrays/files/file_batches.hpp>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <sys/stat.h>

#include <fstream>
#include <sstream>

#include <serrate/core/arithmetic.hpp>

namespace serrate::detail::arrays {
namespace {

/// What Arrow may hold for a file. Zstandard shrinks nothing further, and Parquet's encodings do so
/// only for constant columns, whose batches the least suffices for.
constexpr Index most_expansion = 32768;
constexpr Index least_memory_cap = Index{1} << 30U;

std::shared_ptr<arrow::io::RandomAccessFile> open_bytes(const std::filesystem::path& path,
                                                        int& descriptor) {
  if (std::filesystem::is_fifo(path)) {
    std::ostringstream all;
    all << std::ifstream(path, std::ios::binary).rdbuf();
    return std::make_shared<arrow::io::BufferReader>(
        arrow::Buffer::FromString(std::move(all).str()));
  }
  // Not the capped pool: Arrow's own threads may still hold what they have read when that is gone.
  const auto file = value_of(arrow::io::ReadableFile::Open(path, arrow::system_memory_pool()));
  descriptor = file->file_descriptor();
  return file;
}

/// The size, and the time of the last write in nanoseconds.
std::pair<Index, Index> version_of(int descriptor) {
  struct stat file {};
  if (descriptor < 0 || fstat(descriptor, &file) != 0) return {};
#ifdef __APPLE__
  const timespec written = file.st_mtimespec;
#else
  const timespec written = file.st_mtim;
#endif
  return {file.st_size,
          wrapping_add(wrapping_multiply(written.tv_sec, 1'000'000'000), written.tv_nsec)};
}

std::unique_ptr<FileReader> open_by_format(InputFile& file) {
  const std::string start = file.peek(0, 6);
  const std::string end = file.peek(greater(file.size() - 6, 0), 6);
  const auto has_marks = [&](std::string_view mark) {
    if (!start.starts_with(mark)) return false;
    if (!end.ends_with(mark)) throw std::runtime_error("the file is cut short");
    return true;
  };
  if (has_marks("PAR1")) return open_parquet(file);
  if (has_marks("ARROW1")) return open_ipc_file(file);
  if (start.starts_with("\xff\xff\xff\xff")) return open_ipc_stream(file);
  if (start.empty()) throw std::runtime_error("the file is empty");
  if (start.starts_with("FEA1")) {
    throw std::runtime_error("this is Feather 1; write it again as Feather 2");
  }
  if (start.starts_with("root")) {
    throw std::runtime_error(
        "this is a ROOT file; read it with uproot, and write it with ak.to_parquet");
  }
  throw std::runtime_error("this is neither Parquet nor an Arrow IPC stream or file");
}

/// Runs `action`, and gives whatever it throws the site.
template <class Action>
void at_site(const Site& site, const Action& action) {
  try {
    action();
  } catch (const std::exception& error) {
    site.refuse(error.what());
  }
}

class FileBatches final : public Batches {
 public:
  explicit FileBatches(const std::filesystem::path& path) : Batches({"ArrowTable", path.string()}) {
    at_site(site, [&] {
      file_ = std::make_unique<InputFile>(path);
      reader_ = open_by_format(*file_);
      require(arrow::ExportSchema(*reader_->schema(), schema.get()));
    });
  }

  [[nodiscard]] std::size_t count() const override { return reader_->batches(); }

  Node import(Importing& importing, std::size_t batch, Index column, const Site& where) override {
    nanoarrow::UniqueSchema own;
    const auto array = std::make_shared<nanoarrow::UniqueArray>();
    at_site(where, [&] {
      file_->require_unchanged();
      const auto piece = reader_->read(batch, static_cast<int>(column), importing.type);
      if (piece->num_columns() != 1) throw std::runtime_error("the file has no data for it");
      // That checks the sizes of the buffers, which the C interface cannot pass on. The importer
      // checks what is in them.
      require(piece->Validate());
      require(arrow::ExportArray(*piece->column(0), array->get(), own.get()));
    });
    check_type(*own.get(), importing.type, where);
    const nanoarrow::UniqueArrayView view = view_of(*own.get(), *array->get(), where);
    importing.copies = true;
    return import_view(importing, *own.get(), *view.get(), 0, view->length, array, where);
  }

 private:
  std::unique_ptr<InputFile> file_;
  std::unique_ptr<FileReader> reader_;
};

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : bytes_(open_bytes(path, descriptor_)),
      size_(value_of(bytes_->GetSize())),
      version_(version_of(descriptor_)),
      capped_(&counted_,
              greater(lesser(size_, none / most_expansion) * most_expansion, least_memory_cap)) {}

std::string InputFile::peek(Index position, Index count) const {
  return value_of(bytes_->ReadAt(position, count))->ToString();
}

void InputFile::require_unchanged() const {
  if (version_of(descriptor_) == version_) return;
  throw std::runtime_error("the file has changed since it was opened");
}

std::shared_ptr<Batches> read_table(const std::filesystem::path& path) {
  return std::make_shared<FileBatches>(path);
}

}  // namespace serrate::detail::arrays
