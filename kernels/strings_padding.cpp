#include <serrate/kernels/strings_padding.hpp>

#include <serrate/kernels/strings/characters.hpp>

namespace serrate::detail::numpy_array {

template <class Engine, OffsetType Offset>
void prepare_utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                                  Index offset_count, Out<Index> longest) {
  const Index strings = lists_within(greater(offset_count, 1) - 1, offsets);
  const auto zero = SERRATE_LAMBDA() { longest.store(0, 0); };
  if (strings == 0) return once(engine, zero);
  find_characters(engine, longest, bytes, offsets, strings);
}
SERRATE_COMPILE(prepare_utf8_to_utf32_padded, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                          Index offset_count, Index width, Out<std::uint32_t> rows) {
  const Index strings = lists_within(greater(offset_count, 1) - 1, offsets);
  if (strings == 0) return;
  const Out<Index> longest = engine.template scratch<Index>(1);
  const Measured all = find_characters(engine, longest, bytes, offsets, strings);
  if (all.longest == none || all.longest > greater(width, 0)) return engine.fault().raise();
  store_code_points(engine,
                    CodePointTable<Offset>{all.text, offsets.subspan(0, strings + 1), width,
                                           rows.subspan(0, cells_within(strings, width, rows))});
}
SERRATE_COMPILE(utf8_to_utf32_padded, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void pad_zero_to_length(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                        Index offset_count, Index width, Out<std::uint8_t> rows) {
  const Lists strings(offsets, greater(offset_count, 1) - 1);
  const Index cells = cells_within(strings.size(), width, rows);
  if (cells > 0) pad_rows(engine, rows.subspan(0, cells), width, bytes, strings);
}
SERRATE_COMPILE(pad_zero_to_length, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::numpy_array
