// Parquet files. A row group may be larger than memory, so it is cut into batches.
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <algorithm>

#include <serrate/arrays/files/file_batches.hpp>
#include <serrate/core/arithmetic.hpp>

namespace serrate::detail::arrays {
namespace {

/// A batch has at most so many rows, and about so many bytes in all columns before compression.
constexpr Index most_batch_rows = Index{1} << 20U;
constexpr Index usual_batch_bytes = Index{1} << 26U;

/// Parquet has a column for each leaf of a field. Appends those that `type` needs, or without it
/// all.
void add_leaves(const parquet::arrow::SchemaField& field, const Type* type,
                std::vector<int>& leaves) {
  if (field.is_leaf()) return leaves.push_back(field.column_index);
  if (type != nullptr && type->kind == Kind::maybe) type = &type->children.front();
  const arrow::Type::type given = field.field->type()->id();
  for (const parquet::arrow::SchemaField& child : field.children) {
    if (type != nullptr && given == arrow::Type::STRUCT && !type->names.empty()) {
      const auto name = std::ranges::find(type->names, child.field->name());
      if (name == type->names.end()) continue;
      add_leaves(child, &type->children[name - type->names.begin()], leaves);
    } else {
      const bool is_list = given == arrow::Type::LIST || given == arrow::Type::LARGE_LIST;
      const bool is_known = type != nullptr && is_list && type->kind == Kind::list;
      add_leaves(child, is_known ? &type->children.front() : nullptr, leaves);
    }
  }
}

class Parquet final : public FileReader {
 public:
  explicit Parquet(InputFile& file) {
    parquet::ReaderProperties properties(file.pool());
    properties.enable_buffered_stream();
    properties.set_page_checksum_verification(true);
    const auto most = static_cast<std::int32_t>(lesser(file.size(), INT32_MAX));
    properties.set_thrift_string_size_limit(most);
    properties.set_thrift_container_size_limit(
        lesser(most, properties.thrift_container_size_limit()));
    parquet::ArrowReaderProperties conversion(/*use_threads=*/false);
    conversion.set_pre_buffer(false);

    parquet::arrow::FileReaderBuilder builder;
    require(builder.Open(file.bytes(), properties));
    reader_ = value_of(builder.memory_pool(file.pool())->properties(conversion)->Build());
    require(reader_->GetSchema(&schema_));
    cut_row_groups(file.size());
  }

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return schema_; }
  [[nodiscard]] std::size_t batches() const override {
    return groups_.empty() ? 0 : groups_.back().end;
  }

  std::shared_ptr<arrow::RecordBatch> read(std::size_t batch, int column,
                                           const Type& type) override {
    const Group& group = *std::ranges::upper_bound(groups_, batch, {}, &Group::end);
    std::vector<int> leaves;
    add_leaves(reader_->manifest().schema_fields.at(column), &type, leaves);
    reader_->set_batch_size(group.batch_rows);
    auto piece = cursors_.read(leaves, batch, group.first, group.end, [&] {
      return value_of(reader_->GetRecordBatchReader({group.number}, leaves));
    });
    const auto earlier = static_cast<Index>(batch - group.first) * group.batch_rows;
    if (piece->num_rows() != lesser(group.batch_rows, group.rows - earlier)) {
      throw std::runtime_error("it has other rows than its row group claims");
    }
    return piece;
  }

 private:
  /// A row group that has rows, and its batches.
  struct Group {
    int number;
    Index rows;
    Index batch_rows;
    std::size_t first;
    std::size_t end;
  };

  void cut_row_groups(Index file_size) {
    const auto metadata = reader_->parquet_reader()->metadata();
    Index all_rows = 0;
    for (int number = 0; number < metadata->num_row_groups(); ++number) {
      const auto group = metadata->RowGroup(number);
      const Index rows = group->num_rows();
      all_rows = wrapping_add(all_rows, rows);
      if (rows == 0) continue;
      const Index row_bytes = greater(group->total_byte_size() / greater(rows, 1), 1);
      const Index batch_rows = clamp(usual_batch_bytes / row_bytes, 1, most_batch_rows);
      if (!is_below(rows, longest_array) ||
          static_cast<Index>(batches()) + rows / batch_rows > file_size) {
        throw std::runtime_error("a row group claims " + std::to_string(rows) + " rows");
      }
      const std::size_t end = batches() + divide_up(rows, batch_rows);
      groups_.push_back({number, rows, batch_rows, batches(), end});
    }
    if (all_rows != metadata->num_rows()) {
      throw std::runtime_error("its row groups have " + std::to_string(all_rows) +
                               " rows, but it claims " + std::to_string(metadata->num_rows()));
    }
  }

  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<Group> groups_;
  Cursors<std::vector<int>> cursors_;
};

}  // namespace

std::unique_ptr<FileReader> open_parquet(InputFile& file) {
  return std::make_unique<Parquet>(file);
}

}  // namespace serrate::detail::arrays
