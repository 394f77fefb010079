// Arrow's IPC files, which are Feather 2, and its streams.
#include <arrow/buffer.h>
#include <arrow/ipc/api.h>
#include <arrow/type.h>

#include <algorithm>
#include <thread>

#include <serrate/arrays/files/file_batches.hpp>
#include <serrate/core/arithmetic.hpp>

namespace serrate::detail::arrays {
namespace {

namespace ipc = arrow::ipc;
using Piece = std::shared_ptr<arrow::RecordBatch>;

/// No columns means all.
ipc::IpcReadOptions options_for(InputFile& file, std::vector<int> columns) {
  ipc::IpcReadOptions options;
  options.memory_pool = file.pool();
  options.included_fields = std::move(columns);
  options.use_threads = false;
  return options;
}

class IpcFile final : public FileReader {
 public:
  explicit IpcFile(InputFile& file) : file_(file), whole_(open({})) {}

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return whole_->schema(); }
  [[nodiscard]] std::size_t batches() const override { return whole_->num_record_batches(); }

  /// A column's reader has the footer and the dictionaries, so it is kept up to the last batch.
  Piece read(std::size_t batch, int column, const Type& /*type*/) override {
    auto kept = readers_.extract(column);
    const Reader reader = kept ? kept.mapped() : open({column});
    Piece piece = value_of(reader->ReadRecordBatch(static_cast<int>(batch)));
    if (batch + 1 < batches()) readers_.emplace(column, reader);
    return piece;
  }

 private:
  using Reader = std::shared_ptr<ipc::RecordBatchFileReader>;

  Reader open(std::vector<int> columns) {
    Reader reader = value_of(
        ipc::RecordBatchFileReader::Open(file_.bytes(), options_for(file_, std::move(columns))));
    // Arrow's thread that read the footer holds the reader a moment longer. As the last holder it
    // could free the dictionaries after the file's pool has gone.
    while (reader.use_count() > 1) std::this_thread::yield();
    return reader;
  }

  InputFile& file_;
  Reader whole_;
  std::map<int, Reader> readers_;
};

/// A stretch of a file, as a file.
class Stretch final : public arrow::io::RandomAccessFile {
 public:
  Stretch(arrow::io::RandomAccessFile& file, Index begin, Index size)
      : file_(file), begin_(begin), size_(size) {}

  arrow::Status Close() override { return {}; }
  [[nodiscard]] bool closed() const override { return false; }
  [[nodiscard]] arrow::Result<Index> Tell() const override { return position_; }
  arrow::Result<Index> GetSize() override { return size_; }

  arrow::Status Seek(Index position) override {
    position_ = clamp(position, 0, size_);
    return {};
  }

  arrow::Result<Index> Read(Index count, void* out) override {
    const auto [first, size] = advance(count);
    return file_.ReadAt(first, size, out);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(Index count) override {
    const auto [first, size] = advance(count);
    return file_.ReadAt(first, size);
  }

 private:
  std::pair<Index, Index> advance(Index count) {
    const Index size = clamp(count, 0, size_ - position_);
    return {begin_ + std::exchange(position_, position_ + size), size};
  }

  arrow::io::RandomAccessFile& file_;
  Index begin_;
  Index size_;
  Index position_ = 0;
};

bool has_dictionary(const std::shared_ptr<arrow::Field>& field) {
  const arrow::DataType& type = *field->type();
  return type.storage_id() == arrow::Type::DICTIONARY || type.id() == arrow::Type::EXTENSION ||
         std::ranges::any_of(type.fields(), has_dictionary);
}

/// A stream has no index, so opening one finds its batches.
class IpcStream final : public FileReader {
 public:
  explicit IpcStream(InputFile& file) : file_(file) {
    std::unique_ptr<ipc::Message> message;
    ipc::MessageDecoder decoder(std::make_shared<ipc::AssignMessageDecoderListener>(&message),
                                file.pool(), /*skip_body=*/true);
    Index position = 0;
    const auto skip = [&](Index count) {
      if (!is_below(count, file.size() - position + 1)) {
        throw std::runtime_error("the stream is cut short");
      }
      return std::exchange(position, position + count);
    };
    while (decoder.state() != ipc::MessageDecoder::EOS) {
      const Index count = decoder.next_required_size();
      const Index first = skip(count);
      require(decoder.Consume(value_of(file.bytes()->ReadAt(first, count))));
      if (const auto whole = std::move(message)) {
        note(*whole, {first, skip(whole->body_length()), whole->body_length()});
      }
    }
    if (!schema_) throw std::runtime_error("the stream has no schema");
    if (position < file.size()) throw std::runtime_error("more follows the end of the stream");
  }

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return schema_; }
  [[nodiscard]] std::size_t batches() const override { return batches_.size(); }

  Piece read(std::size_t batch, int column, const Type& /*type*/) override {
    const ipc::IpcReadOptions options = options_for(file_, {column});
    arrow::io::RandomAccessFile& bytes = *file_.bytes();
    if (has_dictionary(schema_->field(column)) || !schema_->is_native_endian()) {
      // Only Arrow's sequential reader follows dictionaries as they change, or swaps bytes.
      return cursors_.read(column, batch, 0, batches(), [&] {
        const auto all = std::make_shared<Stretch>(bytes, 0, file_.size());
        return value_of(ipc::RecordBatchStreamReader::Open(all, options));
      });
    }
    const Place place = batches_[batch];
    const auto metadata = value_of(bytes.ReadAt(place.metadata, place.body - place.metadata));
    Stretch body(bytes, place.body, place.body_size);
    return value_of(ipc::ReadRecordBatch(*metadata, schema_, &dictionaries_, options, &body));
  }

 private:
  struct Place {
    Index metadata;
    Index body;
    Index body_size;
  };

  void note(const ipc::Message& message, const Place& place) {
    // Arrow has verified only a message of a known type, and ReadSchema takes any for a schema.
    const ipc::MessageType type = message.type();
    if (!schema_ && type == ipc::MessageType::SCHEMA) {
      schema_ = value_of(ipc::ReadSchema(message, &dictionaries_));
    } else if (schema_ && type == ipc::MessageType::RECORD_BATCH) {
      batches_.push_back(place);
    } else if (!schema_ || type != ipc::MessageType::DICTIONARY_BATCH) {
      throw std::runtime_error("a message is out of place: a stream is a schema and then batches");
    }
  }

  InputFile& file_;
  std::shared_ptr<arrow::Schema> schema_;
  ipc::DictionaryMemo dictionaries_;
  std::vector<Place> batches_;
  Cursors<int> cursors_;
};

}  // namespace

std::unique_ptr<FileReader> open_ipc_file(InputFile& file) {
  return std::make_unique<IpcFile>(file);
}

std::unique_ptr<FileReader> open_ipc_stream(InputFile& file) {
  return std::make_unique<IpcStream>(file);
}

}  // namespace serrate::detail::arrays
