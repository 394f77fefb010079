#include <algorithm>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

/// Lengths of the recipe's shape, but cut so that padded rows stay in proportion.
Integers draw_row_lengths(Draft& draft) {
  Integers lengths = draw_lengths(draft);
  const Index most = (8 * draft.size() + 100) / greater(count_of(lengths), 1);
  for (Index& length : lengths) length = lesser(length, most);
  return lengths;
}

struct Text {
  Flags bytes;
  Integers offsets;
  Index longest = 0;  ///< In characters.
};

const BestCase ascii{"ASCII"};

/// A usual benchmark has one character in ten outside ASCII. Fuzzing has any share, and sometimes
/// further bytes outside 80-BF.
Text draw_utf8(Draft& draft, const Integers& lengths) {
  Random& random = draft.random();
  const double usual = draft.variant_has(ascii.variant) ? 0 : 0.1;
  const double wide = draft.fuzzing() ? random.pick({0.0, 0.1, 0.5, 1.0}) : usual;
  const double loose = draft.sometimes() ? random.pick({0.001, 0.5}) : 0;
  Text text{{}, draw_offsets(draft, lengths)};
  text.bytes.assign(text.offsets.back(), 0xff);
  for (Index i = 0; i < count_of(lengths); ++i) {
    Index characters = 0;
    for (Index at = text.offsets[i]; at < text.offsets[i + 1]; ++characters) {
      const Index width =
          lesser(random.chance(wide) ? random.between(2, 4) : 1, text.offsets[i + 1] - at);
      text.bytes[at++] =
          width == 1 ? random.below(0x80) : (0xff00 >> width) + random.below(0x80 >> width);
      for (Index k = 1; k < width; ++k) {
        text.bytes[at++] = random.chance(loose) ? random.below(0x100) : random.between(0x80, 0xbf);
      }
    }
    text.longest = greater(text.longest, characters);
  }
  return text;
}

void utf8_to_utf32(Draft& draft) {
  Random& random = draft.random();
  const bool converts = draft.has("rows");
  const Integers lengths = converts ? draw_row_lengths(draft) : draw_lengths(draft);
  Text text = draw_utf8(draft, lengths);
  const Index origin = text.offsets.front();
  for (const Index fault : draw_faults(draft, text.offsets.back() - origin)) {
    const auto stop = std::upper_bound(text.offsets.begin(), text.offsets.end(), origin + fault);
    const Index at = random.chance(0.3) ? *stop - 1 : origin + fault;
    text.bytes[at] = random.pick({0x80, 0xbf, 0xc0, 0xdf, 0xe0, 0xf0, 0xf7, 0xf8, 0xff, 0x41});
    // A changed byte that is no error may still change the number of characters.
    text.longest = greater(text.longest, *stop - *(stop - 1));
  }
  draft.input("bytes", text.bytes);
  draft.input("offsets", text.offsets);
  draft.scalar("offset_count", count_of(text.offsets));
  if (!converts) return draft.output("longest", 1);
  const Index width = text.longest + draft.vary(0, 0, 2);
  draft.scalar("width", width);
  draft.output("rows", count_of(lengths) * width);
}

void pad_zero_to_length(Draft& draft) {
  Random& random = draft.random();
  const Integers lengths = draw_row_lengths(draft);
  Integers offsets = draw_offsets(draft, lengths);
  Flags bytes(offsets.back());
  std::generate(bytes.begin(), bytes.end(), [&] { return random.between(1, 255); });
  Index width = 0;
  for (const Index length : lengths) width = greater(width, length);
  if (draft.sometimes(0.4)) width = random.between(0, width + 3);
  if (draft.sometimes(0.02)) offsets.clear();
  draft.input("bytes", bytes);
  draft.input("offsets", offsets);
  draft.scalar("offset_count", count_of(offsets));
  draft.scalar("width", width);
  draft.output("rows", count_of(lengths) * width);
}

const Generators entered = {
    with_best({"NumpyArray_prepare_utf8_to_utf32_padded", utf8_to_utf32, Work::items}, {ascii}),
    with_best({"NumpyArray_utf8_to_utf32_padded", utf8_to_utf32, Work::items}, {ascii}),
    with_best({"NumpyArray_pad_zero_to_length", pad_zero_to_length, Work::items}, {equal_lengths}),
};

}  // namespace
}  // namespace serrate::detail::harness
