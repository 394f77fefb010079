#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

/// In the order of the kinds.
constexpr std::array number_types = {Type::int8,    Type::int16,  Type::int32,  Type::int64,
                                     Type::uint8,   Type::uint16, Type::uint32, Type::uint64,
                                     Type::float32, Type::float64};

/// Numbers of one type that fit another. No floating number fits an integer type.
Buffer draw_fitting(Draft& draft, Type from, Type to) {
  Random& random = draft.random();
  Buffer numbers(from, draft.size());
  const Type range = is_floating(to) ? from : to;
  for (Index i = 0; i < numbers.size(); ++i) {
    const bool odd = draft.sometimes();
    if (is_floating(from)) {
      const auto rare = random.pick<double>({-0.0, INFINITY, -INFINITY, NAN, 3e38, 1e-40, 1e-300});
      numbers.set_real(i, odd ? rare : 100 * random.unit());
    } else {
      const Index value = odd ? draw_extreme(random, from) : random.below(100);
      numbers.set_integer(i, clamp(value, lowest_of(range), highest_of(range)));
    }
  }
  return numbers;
}

/// A benchmark narrows int64 to int32.
void convert_numbers(Draft& draft) {
  Random& random = draft.random();
  const Index kind = draft.vary(3, 0, 9);
  const Type from = number_types[kind];
  const bool stays_floating =
      is_floating(from) && (draft.recipe().faults == 0 || random.chance(0.8));
  const Index out_kind = draft.vary(2, stays_floating ? 8 : 0, 9);
  const Type to = number_types[out_kind];
  Buffer numbers = draw_fitting(draft, from, to);
  for (const Index i : draw_faults(draft, numbers.size())) {
    if (is_floating(from)) {
      numbers.set_real(i, from == Type::float64 ? random.pick({-1e300, 4e38}) : 0.5);
    } else {
      numbers.set_integer(i, draw_extreme(random));
    }
  }
  Buffer bytes(Type::uint8, static_cast<Index>(numbers.bytes()));
  std::copy_n(numbers.data(), numbers.bytes(), bytes.data());
  draft.output("out", numbers.size() * static_cast<Index>(size_of(to)));
  draft.scalar("out_kind", out_kind);
  draft.input("numbers", std::move(bytes));
  draft.scalar("kind", kind);
  draft.scalar("length", numbers.size());
}

void pack_bits(Draft& draft) {
  draft.output("bits", divide_up(draft.size(), 8));
  draft.input("mask", draw_mask(draft, draw_missing(draft, draft.size())));
  draft.scalar("length", draft.size());
}

/// The first and last characters of each width, and those around the surrogates.
constexpr std::array<std::string_view, 9> edge_characters = {
    "\x7f",         "\xc2\x80",     "\xdf\xbf",         "\xe0\xa0\x80",    "\xed\x9f\xbf",
    "\xee\x80\x80", "\xef\xbf\xbf", "\xf0\x90\x80\x80", "\xf4\x8f\xbf\xbf"};

/// Bytes that turn those into overlong forms, surrogates, code points too high, or stubs.
constexpr std::array<std::uint8_t, 14> edge_bytes = {0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xc0,
                                                     0xc1, 0xe0, 0xed, 0xf0, 0xf4, 0xf5, 0xff};

void check_utf8(Draft& draft) {
  Random& random = draft.random();
  Integers offsets = running_sum(draw_lengths(draft));
  const double wide = draft.sometimes(0.7) ? random.unit() : 0.05;
  Flags bytes;
  for (const Index stop : offsets) {
    while (count_of(bytes) < stop) {
      const std::string_view edge = edge_characters[random.below(count_of(edge_characters))];
      const bool takes_edge = random.chance(wide) && count_of(edge) <= stop - count_of(bytes);
      for (const char byte : takes_edge ? edge : "a") bytes.push_back(byte);
    }
  }
  const Index length = count_of(bytes);
  if (random.chance(0.5)) {
    for (const Index i : draw_faults(draft, length)) {
      bytes[i] = edge_bytes[random.below(count_of(edge_bytes))];
    }
  } else {
    for (const Index i : draw_faults(draft, count_of(offsets) - 1)) {
      offsets[i] = lesser(offsets[i] + 1, length);
    }
  }
  draft.input("bytes", bytes);
  draft.scalar("length", length);
  set_offsets(draft, offsets);
}

const Generators entered = {
    {"convert_numbers", convert_numbers},
    {"pack_bits", pack_bits},
    {"check_utf8", check_utf8, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
