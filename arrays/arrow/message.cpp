#include <serrate/arrays/arrow/message.hpp>

#include <nanoarrow/ipc/flatcc_generated.h>

#define SERRATE_FLAT(name) org_apache_arrow_flatbuf_##name

namespace serrate::detail::arrays {
namespace {

/// Zstandard's best is a block of 128 KiB in 4 bytes, and LZ4's is far less.
constexpr Index best_compression = 32768;

/// A schema may unfold to so many times its bytes. A table takes at least 8 of them.
constexpr Index most_unfolding = 16;
constexpr Index table_cost = 8 * most_unfolding;

/// The state of `check_unfolding`, which flatcc cannot pass to its callbacks.
struct Walk {
  Index allowance = 0;
  int failure = flatcc_verify_ok;
};
thread_local Walk walk;

using TablePlace = flatcc_table_verifier_descriptor_t;

template <class Table>
Table table_at(const TablePlace* place) {
  return reinterpret_cast<Table>(static_cast<const char*>(place->buf) + place->table);
}

int charge(std::size_t text_bytes) {
  walk.allowance -= table_cost + static_cast<Index>(text_bytes);
  return walk.allowance < 0 ? flatcc_verify_error_not_supported : flatcc_verify_ok;
}

/// flatcc verifies a table that fails a second time, and so on at each level above it.
int walk_tables(TablePlace* place, flatbuffers_voffset_t member, flatcc_table_verifier_f each) {
  if (walk.failure == 0) walk.failure = flatcc_verify_table_vector_field(place, member, 0, each);
  return walk.failure;
}

int walk_pair(TablePlace* place) {
  if (const int failure = SERRATE_FLAT(KeyValue_verify_table)(place)) return failure;
  const auto* const pair = table_at<SERRATE_FLAT(KeyValue_table_t)>(place);
  return charge(flatbuffers_string_len(SERRATE_FLAT(KeyValue_key)(pair)) +
                flatbuffers_string_len(SERRATE_FLAT(KeyValue_value)(pair)));
}

int walk_field(TablePlace* place) {
  enum { children = 5, metadata = 6 };  // Their numbers in Arrow's Schema.fbs.
  walk_tables(place, children, walk_field);
  if (const int failure = walk_tables(place, metadata, walk_pair)) return failure;
  if (const int failure = SERRATE_FLAT(Field_verify_table)(place)) return failure;
  const auto* const field = table_at<SERRATE_FLAT(Field_table_t)>(place);
  return charge(flatbuffers_string_len(SERRATE_FLAT(Field_name)(field)));
}

int walk_schema(TablePlace* place) {
  enum { fields = 1, metadata = 2 };
  walk_tables(place, fields, walk_field);
  return walk_tables(place, metadata, walk_pair);
}

int walk_header(flatcc_union_verifier_descriptor_t* header) {
  if (header->type != SERRATE_FLAT(MessageHeader_Schema)) return flatcc_verify_ok;
  return flatcc_verify_union_table(header, walk_schema);
}

int walk_message(TablePlace* place) {
  enum { header = 2 };
  return flatcc_verify_union_field(place, header, 0, walk_header);
}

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

void check_buffer(const SERRATE_FLAT(Buffer) & buffer, std::size_t number, bool compressed,
                  std::string_view body, const Site& site) {
  const auto refuse = [&](const std::string& cause) {
    site.refuse("buffer " + std::to_string(number) + " " + cause);
  };
  const Index offset = SERRATE_FLAT(Buffer_offset)(&buffer);
  const Index length = SERRATE_FLAT(Buffer_length)(&buffer);
  if (offset < 0 || length < 0 || length > std::ssize(body) - offset) {
    refuse("lies outside its body");
  }
  if (length > 0 && offset % 8 != 0) refuse("does not start at a multiple of 8 bytes");
  if (!compressed || length < 8) return;
  const Index claimed = flatbuffers_int64_read_from_pe(body.data() + offset);
  if (claimed / best_compression > length) {
    refuse("of " + std::to_string(length) + " bytes claims to hold " + std::to_string(claimed));
  }
}

}  // namespace

void check_unfolding(std::string_view flatbuffer, const Site& site) {
  walk = {most_unfolding * std::ssize(flatbuffer)};
  const int failure =
      flatcc_verify_table_as_root(flatbuffer.data(), flatbuffer.size(), nullptr, walk_message);
  if (walk.allowance < 0) {
    site.refuse("its schema unfolds to more than " + std::to_string(most_unfolding) +
                " times its size");
  }
  if (failure == flatcc_verify_error_max_nesting_level_reached) {
    site.refuse("its types are nested too deeply");
  }
  if (failure != 0)
    site.refuse(std::string("it is corrupt: ") + flatcc_verify_error_string(failure));
}

Index check_message(std::string_view flatbuffer, std::string_view body, const Site& site) {
  const auto* const message = SERRATE_FLAT(Message_as_root)(flatbuffer.data());
  const void* const header = SERRATE_FLAT(Message_header)(message);
  if (header == nullptr) site.refuse("it has no header");
  const auto type = SERRATE_FLAT(Message_header_type)(message);
  if (SERRATE_FLAT(MessageHeader_is_known_type)(type) == 0) {
    site.refuse("it is of the unknown kind " + std::to_string(type));
  }
  if (type == SERRATE_FLAT(MessageHeader_Schema)) {
    const auto* const schema = static_cast<SERRATE_FLAT(Schema_table_t)>(header);
    check_metadata(SERRATE_FLAT(Schema_custom_metadata)(schema), site);
    check_fields(SERRATE_FLAT(Schema_fields)(schema), site);
  }
  if (type != SERRATE_FLAT(MessageHeader_RecordBatch)) return 0;
  const auto* const batch = static_cast<SERRATE_FLAT(RecordBatch_table_t)>(header);
  const auto* const buffers = SERRATE_FLAT(RecordBatch_buffers)(batch);
  const bool compressed = SERRATE_FLAT(RecordBatch_compression)(batch) != nullptr;
  for (std::size_t k = 0; k < SERRATE_FLAT(Buffer_vec_len)(buffers); ++k) {
    check_buffer(buffers[k], k, compressed, body, site);
  }
  return SERRATE_FLAT(RecordBatch_length)(batch);
}

}  // namespace serrate::detail::arrays
