// What the readers of Arrow's own library share. They hand each piece of a column to the importer
// through the C Data interface.
#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>

#include <map>
#include <stdexcept>

#include <serrate/arrays/arrow/common.hpp>

namespace serrate::detail::arrays {

inline void require(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <class T>
T value_of(arrow::Result<T> result) {
  require(result.status());
  return std::move(result).ValueUnsafe();
}

/// An open file, and the memory that decoding it may take.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  [[nodiscard]] const std::shared_ptr<arrow::io::RandomAccessFile>& bytes() const { return bytes_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] arrow::MemoryPool* pool() { return &capped_; }

  /// Up to `count` bytes.
  [[nodiscard]] std::string peek(Index position, Index count) const;

  /// Throws if it has been written to since it was opened.
  void require_unchanged() const;

 private:
  arrow::ProxyMemoryPool counted_{arrow::system_memory_pool()};
  int descriptor_ = -1;  ///< Negative for a pipe, which is read whole.
  std::shared_ptr<arrow::io::RandomAccessFile> bytes_;
  Index size_;
  std::pair<Index, Index> version_;
  arrow::CappedMemoryPool capped_;
};

/// One format of file. It throws any std::exception for one that is corrupt.
class FileReader {
 public:
  virtual ~FileReader() = default;

  [[nodiscard]] virtual std::shared_ptr<arrow::Schema> schema() const = 0;
  [[nodiscard]] virtual std::size_t batches() const = 0;

  /// A batch with one column, which may lack the fields that `type` has no use for.
  virtual std::shared_ptr<arrow::RecordBatch> read(std::size_t batch, int column,
                                                   const Type& type) = 0;
};

std::unique_ptr<FileReader> open_ipc_file(InputFile& file);
std::unique_ptr<FileReader> open_ipc_stream(InputFile& file);
std::unique_ptr<FileReader> open_parquet(InputFile& file);

/// Readers that can only go forward, kept where they stopped, so that batches in order take linear
/// time.
template <class Key>
class Cursors {
 public:
  /// `open()` gives a reader of the batches from `first` up to `end`.
  template <class Open>
  std::shared_ptr<arrow::RecordBatch> read(const Key& key, std::size_t batch, std::size_t first,
                                           std::size_t end, const Open& open) {
    auto kept = cursors_.extract(key);
    const bool goes_on = kept && kept.mapped().end == end && kept.mapped().next <= batch;
    Cursor cursor = goes_on ? std::move(kept.mapped()) : Cursor{open(), first, end};
    std::shared_ptr<arrow::RecordBatch> found;
    for (; cursor.next <= batch; ++cursor.next) {
      found = value_of(cursor.reader->Next());
      if (!found) throw std::runtime_error("it has fewer rows than it claims");
    }
    if (cursor.next < end) cursors_.emplace(key, std::move(cursor));
    return found;
  }

 private:
  struct Cursor {
    std::shared_ptr<arrow::RecordBatchReader> reader;
    std::size_t next;
    std::size_t end;
  };

  std::map<Key, Cursor> cursors_;
};

}  // namespace serrate::detail::arrays
