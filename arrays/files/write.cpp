// Tables as IPC files of one record batch, or as Parquet.
#include <arrow/c/bridge.h>
#include <arrow/ipc/writer.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

#include <cstdio>

#include <serrate/arrays/detail/whole.hpp>
#include <serrate/arrays/files/file_batches.hpp>
#include <serrate/files/output.hpp>

namespace serrate::detail::arrays {
namespace {

/// Writes to a file that it does not own.
class Sink final : public arrow::io::OutputStream {
 public:
  explicit Sink(std::FILE* file) : file_(file) {}

  arrow::Status Close() override { return {}; }
  [[nodiscard]] bool closed() const override { return false; }
  [[nodiscard]] arrow::Result<Index> Tell() const override { return written_; }

  using OutputStream::Write;
  arrow::Status Write(const void* data, Index size) override {
    written_ += size;
    const bool is_done = size == 0 || std::fwrite(data, size, 1, file_) == 1;
    return is_done ? arrow::Status() : arrow::Status::IOError("a write has failed");
  }

 private:
  std::FILE* file_;
  Index written_ = 0;
};

/// Parquet cannot have items in a missing list.
Node without_hidden_items(const ArrayCall& call, Node array) {
  if (array.kind == Kind::maybe && count_missing(call, array) > 0) {
    array = array.around(cleared(call, array));
  }
  for (Node& child : array.children) child = without_hidden_items(call, child);
  return array;
}

std::shared_ptr<arrow::RecordBatch> batch_of(Runtime& host, const std::vector<NamedColumn>& columns,
                                             bool is_parquet, const Site& site) {
  Node rows{Kind::record, columns.empty() ? 0 : columns[0].array.size};
  Type type{Kind::record};
  const ArrayCall call(host, site.operation);
  for (const NamedColumn& column : columns) {
    if (column.array.size != rows.size) {
      site.refuse("column \"" + column.name + "\" has " + std::to_string(column.array.size) +
                  " items, but the first has " + std::to_string(rows.size));
    }
    rows.children.push_back(is_parquet ? without_hidden_items(call, column.array) : column.array);
    type.children.push_back(column.type);
    type.names.push_back(column.name);
  }
  nanoarrow::UniqueSchema schema;
  nanoarrow::UniqueArray array;
  describe(export_node(call, rows, type, true), type, schema.get(), array.get(), site);
  return value_of(arrow::ImportRecordBatch(array.get(), schema.get()));
}

void write_ipc(const std::shared_ptr<Sink>& sink, const arrow::RecordBatch& batch) {
  arrow::ipc::IpcWriteOptions options;
  options.allow_64bit = true;
  const auto writer = value_of(arrow::ipc::MakeFileWriter(sink, batch.schema(), options));
  require(writer->WriteRecordBatch(batch));
  require(writer->Close());
}

void write_parquet(const std::shared_ptr<Sink>& sink,
                   const std::shared_ptr<arrow::RecordBatch>& batch) {
  parquet::WriterProperties::Builder properties;
  properties.compression(parquet::Compression::SNAPPY)->enable_page_checksum();
  const auto table = value_of(arrow::Table::FromRecordBatches({batch}));
  require(parquet::arrow::WriteTable(*table, arrow::system_memory_pool(), sink,
                                     parquet::DEFAULT_MAX_ROW_GROUP_LENGTH, properties.build()));
}

}  // namespace

void write_table(Runtime& host, const std::filesystem::path& path,
                 const std::vector<NamedColumn>& columns, FileFormat format) {
  const bool is_parquet = format == FileFormat::parquet;
  const Site site{is_parquet ? "write_parquet" : "write_arrow", path.string()};
  try {
    const std::shared_ptr<arrow::RecordBatch> batch = batch_of(host, columns, is_parquet, site);
    files::Target(path).write([&](std::FILE* file) {
      const auto sink = std::make_shared<Sink>(file);
      is_parquet ? write_parquet(sink, batch) : write_ipc(sink, *batch);
    });
  } catch (const ArrayError&) {
    throw;
  } catch (const std::system_error& error) {
    site.refuse(error.code().message());
  } catch (const std::runtime_error& error) {
    site.refuse(error.what());
  }
}

}  // namespace serrate::detail::arrays
