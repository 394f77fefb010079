#include <serrate/arrays/arrow/message.hpp>

#include <nanoarrow/ipc/flatcc_generated.h>

#define SERRATE_FLAT(name) org_apache_arrow_flatbuf_##name

namespace serrate::detail::arrays {
namespace {

void check_metadata(SERRATE_FLAT(KeyValue_vec_t) pairs, const Site& site) {
  for (std::size_t k = 0; k < SERRATE_FLAT(KeyValue_vec_len)(pairs); ++k) {
    const auto* const pair = SERRATE_FLAT(KeyValue_vec_at)(pairs, k);
    if (SERRATE_FLAT(KeyValue_key)(pair) == nullptr ||
        SERRATE_FLAT(KeyValue_value)(pair) == nullptr) {
      site.refuse("its metadata is incomplete");
    }
  }
}

/// The verifier has limited their depth.
void check_fields(SERRATE_FLAT(Field_vec_t) fields, const Site& site) {
  for (std::size_t k = 0; k < SERRATE_FLAT(Field_vec_len)(fields); ++k) {
    const auto* const field = SERRATE_FLAT(Field_vec_at)(fields, k);
    const auto* const dictionary = SERRATE_FLAT(Field_dictionary)(field);
    if (SERRATE_FLAT(Field_type)(field) == nullptr ||
        (dictionary != nullptr &&
         SERRATE_FLAT(DictionaryEncoding_indexType)(dictionary) == nullptr)) {
      site.refuse("a field has no type");
    }
    check_metadata(SERRATE_FLAT(Field_custom_metadata)(field), site);
    check_fields(SERRATE_FLAT(Field_children)(field), site);
  }
}

}  // namespace

Index check_message(std::string_view flatbuffer, const Site& site) {
  const auto* const message = SERRATE_FLAT(Message_as_root)(flatbuffer.data());
  const void* const header = SERRATE_FLAT(Message_header)(message);
  if (header == nullptr) site.refuse("it has no header");
  const auto type = SERRATE_FLAT(Message_header_type)(message);
  if (type == SERRATE_FLAT(MessageHeader_Schema)) {
    const auto* const schema = static_cast<SERRATE_FLAT(Schema_table_t)>(header);
    check_metadata(SERRATE_FLAT(Schema_custom_metadata)(schema), site);
    check_fields(SERRATE_FLAT(Schema_fields)(schema), site);
  }
  if (type != SERRATE_FLAT(MessageHeader_RecordBatch)) return 0;
  const auto* const batch = static_cast<SERRATE_FLAT(RecordBatch_table_t)>(header);
  const auto* const buffers = SERRATE_FLAT(RecordBatch_buffers)(batch);
  const Index body = SERRATE_FLAT(Message_bodyLength)(message);
  for (std::size_t k = 0; k < SERRATE_FLAT(Buffer_vec_len)(buffers); ++k) {
    const Index offset = SERRATE_FLAT(Buffer_offset)(buffers + k);
    const Index length = SERRATE_FLAT(Buffer_length)(buffers + k);
    if (offset < 0 || length < 0 || offset > body || length > body - offset) {
      site.refuse("buffer " + std::to_string(k) + " lies outside its body");
    }
  }
  return SERRATE_FLAT(RecordBatch_length)(batch);
}

}  // namespace serrate::detail::arrays
