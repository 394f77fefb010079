#include <algorithm>
#include <utility>

#include <serrate/harness/draws.hpp>
#include <serrate/kernels/primitives/tuning.hpp>

namespace serrate::detail::harness {
namespace {

const std::vector<std::string> texts = {"letters", "common prefixes"};

/// The strings begin with their number in so many letters, as sorted identifiers do.
const BestCase numbered{"ascending"};
constexpr Index number_letters = 6;

/// The bytes of strings. Common prefixes come from one stem, of which each string
/// has a random part; fuzzing also takes few letters, NUL and bytes above 127 among them.
Flags draw_text(Draft& draft, const Integers& starts, const Integers& lengths, Index extent) {
  Random& random = draft.random();
  const bool shares_stem = draft.variant_has("prefixes");
  const bool is_stem_alone = draft.sometimes();
  const Index letters = draft.fuzzing() ? random.pick<Index>({1, 2, 2, 3, 256}) : 26;
  const Index first = draft.fuzzing() ? random.pick<Index>({0, 0, 'a', 127, 255}) : 'a';
  const auto letter = [&] { return static_cast<std::uint8_t>(first + random.below(letters)); };
  Flags stem(shares_stem ? extent : 0);
  Flags bytes(extent);
  std::generate(stem.begin(), stem.end(), letter);
  std::generate(bytes.begin(), bytes.end(), letter);
  for (Index i = 0; shares_stem && i < count_of(lengths); ++i) {
    const Index shared = is_stem_alone ? lengths[i] : random.between(lengths[i] / 2, lengths[i]);
    if (shared > 0) std::copy_n(stem.begin(), shared, bytes.begin() + starts[i]);
  }
  if (!draft.variant_has(numbered.variant)) return bytes;
  for (Index i = 0; i < count_of(lengths); ++i) {
    for (Index k = number_letters - 1, rest = i; k >= 0; --k, rest /= letters) {
      if (k < lengths[i]) bytes[starts[i] + k] = static_cast<std::uint8_t>(first + rest % letters);
    }
  }
  return bytes;
}

/// The shape is that of the groups; the strings are words, or when fuzzing of any lengths.
void argsort_strings(Draft& draft) {
  Random& random = draft.random();
  Integers lengths;
  if (draft.sometimes(0.5)) {
    lengths = draw_lengths(draft);
  } else if (draft.sometimes(0.1)) {
    lengths = draw_integers(draft, lesser(draft.size(), 8), 0, 8 * host_small_run_bytes);
  } else {
    const Index longest = draft.variant_has("prefixes") ? draft.vary(64, 0, 100) : 16;
    const Index shortest = draft.variant_has(numbered.variant) ? number_letters : 0;
    lengths = draw_integers(draft, draft.size() / (longest / 2 + 1), shortest, longest);
  }
  const Index strings = count_of(lengths);
  const Ranges ranges = draw_ranges(draft, lengths);
  const Index labels = draft.sometimes() ? 2 : none;
  Integers parents;
  Index group = 0;
  for (const Index size : draw_lengths(draft, {.items = strings})) {
    parents.insert(parents.end(), size, group++ % labels);
  }
  if (draft.sometimes()) parents.assign(strings, draw_extreme(random));
  draft.output("carry", strings);
  draft.input("parents", parents);
  draft.scalar("strings", strings);
  draft.input("bytes", draw_text(draft, ranges.starts, lengths, ranges.extent));
  draft.input("starts", ranges.starts);
  draft.input("stops", ranges.stops);
  draft.scalar("stable", draft.vary(1, 0, 1));
  draft.scalar("ascending", draft.vary(1, 0, 1));
  draft.scalar("local", draft.vary(1, 0, 1));
}

void sort_asstrings(Draft& draft) {
  const Index shortest = draft.variant_has(numbered.variant) ? number_letters : 0;
  const Integers lengths = draw_lengths(draft, {.least = shortest});
  Integers offsets = draw_offsets(draft, lengths);
  draft.input("bytes", draw_text(draft, offsets, lengths, offsets.back()));
  if (!lengths.empty() && draft.sometimes(0.1)) {
    const Index i = draft.random().below(count_of(lengths));
    std::swap(offsets[i], offsets[i + 1]);
  }
  if (draft.sometimes(0.02)) offsets.clear();
  Index total = 0;
  for (Index i = 1; i < count_of(offsets); ++i) total += distance(offsets[i - 1], offsets[i]);
  draft.output("sorted", total);
  draft.input("offsets", offsets);
  draft.scalar("offset_count", count_of(offsets));
  draft.output("sorted_offsets", greater(count_of(offsets), 1));
  draft.scalar("ascending", draft.vary(1, 0, 1));
  draft.scalar("stable", draft.vary(1, 0, 1));
}

void unique_strings(Draft& draft) {
  Random& random = draft.random();
  // A repeat has the length of the string before it, and half the size goes to repeats.
  Integers lengths;
  for (const Index length : draw_lengths(draft, {.items = (draft.size() + 1) / 2})) {
    lengths.insert(lengths.end(), random.between(1, 3), length);
  }
  const Integers offsets = draw_offsets(draft, lengths);
  Flags bytes = draw_text(draft, offsets, lengths, offsets.back());
  const bool has_near_misses = draft.sometimes(0.5);
  Index kept = 0;
  Index kept_bytes = 0;
  for (Index i = 0; i < count_of(lengths); ++i) {
    const Index size = lengths[i];
    const auto own = bytes.begin() + offsets[i];
    bool is_kept = i == 0 || size != lengths[i - 1];
    if (!is_kept) std::copy(own - size, own, own);
    if (!is_kept && size > 0 && has_near_misses && random.chance(0.5)) {
      own[random.pick({Index{0}, size - 1, random.below(size)})] ^= 0x80U;
      is_kept = true;
    }
    kept += is_kept ? 1 : 0;
    kept_bytes += is_kept ? size : 0;
  }
  draft.input("bytes", bytes);
  draft.moves("bytes", count_of(bytes) + kept_bytes);
  draft.input("offsets", offsets);
  draft.scalar("offset_count", count_of(offsets));
  draft.output("kept_offsets", kept + 1);
  draft.output("kept_count", 1);
}

const Generators entered = {
    with_best(
        {"ListOffsetArray_argsort_strings", argsort_strings, Work::items, texts, Judge::peers},
        {numbered}),
    with_best({"NumpyArray_sort_asstrings_uint8", sort_asstrings, Work::items, texts, Judge::peers},
              {numbered}),
    {"NumpyArray_unique_strings", unique_strings, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
