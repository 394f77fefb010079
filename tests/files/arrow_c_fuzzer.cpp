// Makes a schema, and an array or a stream of Arrow's C interfaces, from any bytes. Any part may be
// absent or at odds with another. Only what a consumer must trust is true: a list of pointers is as
// long as its count, and a buffer is exactly as long as its array's lengths say.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdint>

#include "arrow_reading.hpp"

namespace serrate::detail::arrays {
namespace {

struct Format {
  const char* text;
  Index children;  ///< -1 for any number.
  Index buffers;
  Index bits;  ///< Of an item of the second buffer.
  bool has_offsets = false;
};

constexpr Format formats[] = {
    {"i", 0, 2, 32},        {"+l", 1, 2, 32, true}, {"+L", 1, 2, 64, true},
    {"+s", -1, 1, 0},       {"u", 0, 3, 32, true},  {"Z", 0, 3, 64, true},
    {"n", 0, 0, 0},         {"b", 0, 2, 1},         {"C", 0, 2, 8},
    {"s", 0, 2, 16},        {"L", 0, 2, 64},        {"f", 0, 2, 32},
    {"g", 0, 2, 64},        {"+w:2", 1, 1, 0},      {"+w:0", 1, 1, 0},
    {"+w:-1", 1, 1, 0},     {"vu", 0, 4, 128},      {"+w:2147483647", 1, 1, 0},
    {"+m", 1, 2, 32, true}, {"+r", 2, 0, 0},        {"+ud:0,1", 2, 2, 32},
    {"+us:", 0, 1, 0},      {"w:16", 0, 2, 128},    {"+vl", 1, 3, 32},
    {"tsu:", 0, 2, 64},     {"d:5,2", 0, 2, 128},   {"", 0, 0, 0},
    {"+w:", 1, 1, 0},       {"+", 0, 0, 0},         {nullptr, 0, 0, 0}};

/// No memory could back these, so they must be refused unread.
constexpr Index impossible[] = {-1, INT64_MIN, INT64_MAX, Index{1} << 48U, Index{1} << 61U};
constexpr Index most_items = 40;

template <class Struct>
void mark_released(Struct* self) {
  self->release = nullptr;
}

/// Owns all that it makes. A byte of 0, and the end of the bytes, give what is valid.
class Producer {
 public:
  Producer(const std::uint8_t* bytes, std::size_t size) : data_(bytes, size) {}

  /// From 0 to `most`.
  Index number(Index most) { return data_.ConsumeIntegralInRange<Index>(0, most); }

  ArrowSchema* schema() {
    if (rarely()) return nullptr;
    const Format& format = formats[number(std::ssize(formats) - 1)];
    auto* const schema = make<ArrowSchema>(1);
    schema->format = format.text;
    schema->name = data_.PickValueInArray<const char*>({"a", "b", "c", nullptr});
    schema->flags = rarely() ? number(15) : 0;
    schema->release = rarely() ? nullptr : mark_released<ArrowSchema>;
    schema->private_data = const_cast<Format*>(&format);
    schema->n_children = spoilt(format.children < 0 ? number(3) : format.children);
    schema->children = make<ArrowSchema*>(schema->n_children);
    for (Index k = 0; k < schema->n_children; ++k) schema->children[k] = this->schema();
    if (rarely()) schema->children = nullptr;
    if (rarely()) schema->dictionary = rarely() ? schema : this->schema();
    return schema;
  }

  ArrowArray* array(const ArrowSchema* schema) {
    if (rarely()) return nullptr;
    const Format& format = schema ? *static_cast<const Format*>(schema->private_data) : formats[0];
    auto* const array = make<ArrowArray>(1);
    array->length = length();
    array->offset = length();
    array->null_count = spoilt(0);
    array->release = rarely() ? nullptr : mark_released<ArrowArray>;
    array->n_buffers = spoilt(format.buffers);
    array->buffers = rarely() ? nullptr : buffers(*array, format);
    const Index known = schema && schema->children ? schema->n_children : 0;
    array->n_children = spoilt(known);
    array->children = make<ArrowArray*>(array->n_children);
    for (Index k = 0; k < array->n_children; ++k) {
      array->children[k] = this->array(k < known ? schema->children[k] : nullptr);
    }
    if (rarely()) array->children = nullptr;
    const ArrowSchema* const values = schema ? schema->dictionary : nullptr;
    if ((values != nullptr) != rarely()) {
      array->dictionary = this->array(values == schema ? nullptr : values);
    }
    return array;
  }

  bool rarely() { return number(15) == 15; }

 private:
  template <class T>
  T* make(Index count) {
    const std::shared_ptr<T[]> items(new T[greater(count, 0)]());
    owned_.push_back(items);
    return items.get();
  }

  Index spoilt(Index count) { return rarely() ? number(5) - 1 : count; }
  Index length() { return rarely() ? data_.PickValueInArray(impossible) : number(most_items); }

  std::uint8_t* bytes(Index size) {
    const Index misalignment = rarely() ? 1 : 0;
    std::uint8_t* const bytes = make<std::uint8_t>(misalignment + size) + misalignment;
    data_.ConsumeData(bytes, lesser(size, number(most_items)));
    return bytes;
  }

  /// Fills `count` offsets, of which the last is never huge, and returns that one.
  template <class Offset>
  Index fill_offsets(std::uint8_t* buffer, Index count) {
    Offset offset = 0;
    for (Index i = 0; i < count; ++i) {
      offset += rarely() ? number(8) - 8 : number(3);
      const bool wild = i + 1 < count && rarely();
      const Offset stored = wild ? data_.ConsumeIntegral<Offset>() : offset;
      std::memcpy(buffer + i * sizeof stored, &stored, sizeof stored);
    }
    return offset;
  }

  const void** buffers(const ArrowArray& array, const Format& format) {
    const bool possible =
        is_below(array.length, most_items + 1) && is_below(array.offset, most_items + 1);
    const Index items = possible ? array.offset + array.length : 0;
    const Index entries = items + (format.has_offsets && possible ? 1 : 0);
    std::uint8_t* const second = bytes(divide_up(entries * format.bits, 8));
    Index text = 0;
    if (format.has_offsets) {
      text = format.bits == 32 ? fill_offsets<std::int32_t>(second, entries)
                               : fill_offsets<Index>(second, entries);
    }
    if (format.buffers == 3 && !format.has_offsets) text = entries * format.bits / 8;  // Sizes.
    if (format.buffers == 4) text = number(most_items);
    const std::array all{bytes(divide_up(items, 8)), second, bytes(greater(text, 0)),
                         bytes(sizeof text)};
    std::memcpy(all[3], &text, sizeof text);
    const void** const buffers = make<const void*>(array.n_buffers);
    for (Index k = 0; k < array.n_buffers; ++k) buffers[k] = rarely() ? nullptr : all[lesser(k, 3)];
    return buffers;
  }

  FuzzedDataProvider data_;
  std::vector<std::shared_ptr<void>> owned_;
};

/// Has batches until the producer rarely fails, or gives a 0.
struct Stream : ArrowArrayStream {
  Stream(Producer& from, const ArrowSchema* of) : ArrowArrayStream{} {
    producer = &from;
    schema = of;
    private_data = this;
    release = mark_released<ArrowArrayStream>;
    get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; };
    get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
      return give(static_cast<Stream*>(self->private_data)->schema, out);
    };
    get_next = [](ArrowArrayStream* self, ArrowArray* out) {
      const Stream& stream = *static_cast<Stream*>(self->private_data);
      *out = {};
      return stream.producer->number(3) == 0 ? 0 : give(stream.producer->array(stream.schema), out);
    };
  }

  template <class Struct>
  static int give(const Struct* made, Struct* out) {
    if (made != nullptr) *out = *made;
    return made != nullptr ? 0 : EIO;
  }

  Producer* producer;
  const ArrowSchema* schema;
};

}  // namespace
}  // namespace serrate::detail::arrays

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace serrate::detail::arrays;
  Producer producer(bytes, size);
  const auto variant = static_cast<unsigned>(producer.number(4));
  const ArrowSchema* const schema = producer.schema();
  if (variant == 4) {
    Stream stream(producer, schema);
    try_table("serrate::ArrowTable: ", [&] { return read_table(&stream); });
    return 0;
  }
  ArrowArray* const array = producer.array(schema);
  try_import(type_for(schema, variant), "serrate::from_arrow: ", [&](const Destination& to) {
    return import_array(schema, array, to);
  });
  return 0;
}
