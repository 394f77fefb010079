// Tables from IPC streams and files. A column is decoded, and decompressed, when it is asked for.
#include <cerrno>
#include <cstdio>
#include <nanoarrow/nanoarrow_ipc.hpp>
#include <string_view>

#include <serrate/arrays/arrow/message.hpp>
#include <serrate/arrays/arrow/schemas.hpp>

namespace serrate::detail::arrays {
namespace {

using namespace std::string_view_literals;

/// A file is this, a stream, a footer that we do not need, and this again without its padding.
constexpr std::string_view file_magic = "ARROW1\0\0"sv;
constexpr std::string_view message_mark = "\xff\xff\xff\xff"sv;
constexpr Index prefix_bytes = 8;

std::string read_all(const std::filesystem::path& path, const Site& site) {
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  const std::unique_ptr<std::FILE, Close> file(std::fopen(path.c_str(), "rb"));
  if (!file) site.check(errno);
  std::string bytes;
  if (std::filesystem::is_regular_file(path)) bytes.reserve(std::filesystem::file_size(path));
  std::array<char, 1U << 16U> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) site.check(errno);
  return bytes;
}

/// The stream that a file is or holds.
std::string_view stream_in(std::string_view bytes, const Site& site) {
  if (bytes.starts_with(message_mark)) return bytes;
  if (bytes.empty()) site.refuse("the file is empty");
  if (bytes.starts_with("PAR1")) {
    site.refuse(
        "this is Parquet, not Arrow IPC. Convert it: python -c \"import pyarrow.feather as f, "
        "pyarrow.parquet as p; f.write_feather(p.read_table('in.parquet'), 'out.arrow')\"");
  }
  if (bytes.starts_with("FEA1")) site.refuse("this is Feather 1; write it again as Feather 2");
  if (bytes.starts_with("root")) {
    site.refuse("this is a ROOT file; read it with uproot, and write it with ak.to_feather");
  }
  if (!bytes.starts_with(file_magic)) site.refuse("this is no Arrow IPC stream or file");
  if (!bytes.ends_with(file_magic.substr(0, 6))) site.refuse("the file is cut short");
  // Some writers pad the magic to 64 bytes.
  return bytes.substr(std::min(bytes.find_first_not_of('\0', file_magic.size()), bytes.size()));
}

ArrowBufferView buffer_view(std::string_view bytes) { return {{bytes.data()}, std::ssize(bytes)}; }

Index count_fields(const ArrowSchema& schema) {
  Index count = 1;
  for (Index k = 0; k < schema.n_children; ++k) count += count_fields(*schema.children[k]);
  return count;
}

class FileBatches final : public Batches {
 public:
  explicit FileBatches(const std::filesystem::path& path)
      : Batches({"ArrowTable", path.string()}), bytes_(read_all(path, site)) {
    site.check(ArrowIpcDecoderInit(decoder_.get()));
    std::string_view rest = stream_in(bytes_, site);
    for (Message message; next(rest, message);) {
      const ArrowIpcMessageType type = decoder_->message_type;
      if (schema->release == nullptr && type == NANOARROW_IPC_MESSAGE_TYPE_SCHEMA) {
        read_schema(message);
      } else if (schema->release != nullptr && type == NANOARROW_IPC_MESSAGE_TYPE_RECORD_BATCH) {
        batches_.push_back(message);
      } else if (type != NANOARROW_IPC_MESSAGE_TYPE_DICTIONARY_BATCH) {
        site_of(message.header).refuse("it is out of place: a stream is a schema and then batches");
      }
    }
    if (schema->release == nullptr) site.refuse("the stream has no schema");
    if (bytes_.starts_with(message_mark) && !rest.empty()) {
      site_of(rest).refuse("more follows the end of the stream");
    }
  }

  [[nodiscard]] std::size_t count() const override { return batches_.size(); }

  Node import(Importing& importing, std::size_t batch, Index column, const Site& where) override {
    const Message& message = batches_[batch];
    Index field = 0;
    for (Index k = 0; k < column; ++k) field += count_fields(*schema->children[k]);
    ArrowArrayView* view = nullptr;
    where.call(ArrowIpcDecoderDecodeHeader, decoder_.get(), buffer_view(message.header));
    where.call(ArrowIpcDecoderDecodeArrayView, decoder_.get(), buffer_view(message.body), field,
               &view);
    if (view->length != message.rows) {
      where.refuse("it has " + std::to_string(view->length) + " rows in a batch of " +
                   std::to_string(message.rows));
    }
    return import_view(importing, *schema->children[column], *view, 0, message.rows, {}, where);
  }

 private:
  struct Message {
    std::string_view header;
    std::string_view body;
    Index rows = 0;
  };

  [[nodiscard]] Site site_of(std::string_view at) const {
    return site / ("message at byte " + std::to_string(at.data() - bytes_.data()));
  }

  /// Takes a verified message from the front of `rest`; false at the mark of the stream's end.
  bool next(std::string_view& rest, Message& message) {
    const Site where = site_of(rest);
    const auto take = [&](Index count) {
      if (count < 0 || count % 8 != 0)
        where.refuse("it is corrupt: a length is " + std::to_string(count));
      if (count > std::ssize(rest)) where.refuse("the stream is cut short");
      const std::string_view taken = rest.substr(0, count);
      rest.remove_prefix(count);
      return taken;
    };
    const std::string_view prefix = take(prefix_bytes);
    if (!prefix.starts_with(message_mark) || (prefix.data() - bytes_.data()) % 8 != 0) {
      where.refuse("it is corrupt: no message starts here");
    }
    Index length = 0;
    for (int k = 7; k >= 4; --k) length = 256 * length + static_cast<unsigned char>(prefix[k]);
    if (length == 0) return false;
    const std::string_view flatbuffer = take(length > INT32_MAX - prefix_bytes ? -length : length);
    message.header = {prefix.data(), prefix.size() + flatbuffer.size()};
    check_unfolding(flatbuffer, where);
    where.call(ArrowIpcDecoderVerifyHeader, decoder_.get(), buffer_view(message.header));
    message.body = take(decoder_->body_size_bytes);
    message.rows = check_message(flatbuffer, message.body, where);
    return true;
  }

  void read_schema(const Message& message) {
    const Site where = site / "schema";
    nanoarrow::ipc::UniqueDictionaryEncodings encodings;
    where.call(ArrowIpcDecoderDecodeHeader, decoder_.get(), buffer_view(message.header));
    where.check(ArrowIpcDecoderSetEndianness(decoder_.get(), decoder_->endianness));
    where.call(ArrowIpcDecoderDecodeSchemaWithDictionaries, decoder_.get(), schema.get(),
               encodings.get());
    check_schema(schema.get(), where);
    where.call(ArrowIpcDecoderSetSchemaWithDictionaries, decoder_.get(), schema.get(),
               encodings.get());
  }

  std::string bytes_;
  nanoarrow::ipc::UniqueDecoder decoder_;
  std::vector<Message> batches_;
};

}  // namespace

std::shared_ptr<Batches> read_table(const std::filesystem::path& path) {
  return std::make_shared<FileBatches>(path);
}

}  // namespace serrate::detail::arrays
