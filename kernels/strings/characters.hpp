// Finds the characters of UTF-8 strings: quickly if the text is valid, and else exactly.
#pragma once

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/strings/padding_kokkos.hpp>
#else
#include <serrate/kernels/strings/padding_host.hpp>
#endif

namespace serrate::detail {

/// The leads between the first and the last offset by `UsualLeads`. Raises the flag, which comes
/// from `new_flag`, if that is wrong.
template <class Engine, class Offset, class Flag>
Characters usual_characters(Engine& engine, In<Byte> bytes, Window<const Offset> offsets,
                            Flag irregular) {
  constexpr int word_bits = Selection::word_bits;
  const Range positions = positions_to_classify(engine, bytes, offsets);
  const Index origin = positions.begin - vector_skew(bytes.data() + positions.begin);
  const auto leads_of = SERRATE_LAMBDA(Index word)->std::uint64_t {
    const Index start = offsets[0];
    const Window<const Byte> text =
        bytes.subspan(start, distance(start, offsets[offsets.size() - 1]));
    const Index at = origin + word * word_bits - (text.size() > 0 ? start : 0);
    if (at <= -word_bits || at > text.size()) return 0;
    UsualLeads<std::uint64_t> leads(item_of<std::uint64_t>(vector_at(text, at - vector_bytes), 1));
    std::uint64_t continuing = 0;
    SERRATE_UNROLL
    for (int k = 0; k < word_bits; k += vector_bytes) {
      const Vector vector = vector_at(text, at + k);
      continuing |= std::uint64_t{pack_lowest(leads.take(item_of<std::uint64_t>(vector, 0)) >> 7U)}
                    << k;
      continuing |= std::uint64_t{pack_lowest(leads.take(item_of<std::uint64_t>(vector, 1)) >> 7U)}
                    << (k + 8);
    }
    if (leads.is_wrong()) irregular.raise();
    const auto below = [](Index count) {
      return count >= Selection::word_bits ? UINT64_MAX
                                           : (std::uint64_t{1} << greater(count, 0)) - 1;
    };
    return ~continuing & below(text.size() - at) & ~below(-at);
  };
  return {as_source(bytes), origin,
          select_by_words(engine, positions.end - origin, costly(leads_of))};
}

/// What bytes do to the number that a character is still owed: two bits for each of 0 to 3.
struct Owing {
  using State = unsigned;

  SERRATE_FUNCTION static State of(Byte byte) { return 0b10'01'00'00U | (width_of(byte) - 1); }
  SERRATE_FUNCTION static State neutral() { return 0b11'10'01'00U; }

  SERRATE_FUNCTION static State combine(State first, State then) {
    State both = 0;
    for (unsigned at = 0; at < 8; at += 2) both |= (then >> (2 * (first >> at & 3U)) & 3U) << at;
    return both;
  }
};

/// The leads of any text, up to its first error: the bytes that are met with nothing owed.
template <class Engine>
Selection exact_leads(Engine& engine, Window<const Byte> text) {
  const Out<Byte> owed = engine.template scratch<Byte>(text.size() + 1);
  const auto effect = SERRATE_LAMBDA(Index /*at*/, Byte byte) { return Owing::of(byte); };
  const auto from_none = SERRATE_LAMBDA(Index /*at*/, Owing::State before) { return before & 3U; };
  scan(engine, over(text), effect, Owing{}, from_none, owed);
  const auto is_lead = SERRATE_LAMBDA(Index /*at*/, Byte own) { return own == 0; };
  return select(engine, over(text.size(), owed), is_lead);
}

/// Stores the most characters in a string to `longest`, and returns it; `none` if a string begins
/// inside a character or the flag is raised. Blocks.
template <class Engine, class Offset, class Flag>
Index measure(Engine& engine, Out<Index> longest, Characters text, Lists<Offset> strings,
              Flag irregular) {
  const Out<Index> verdict = engine.template scratch<Index>(1);
  const auto size = SERRATE_LAMBDA(Index /*i*/, ListBounds string) {
    const Index count = text.before(string.stop) - text.before(string.start);
    const bool is_lead = text.leads.is_kept(wrapping_subtract(string.start, text.origin));
    return (int{is_lead} | int{string.start == string.stop}) != 0 ? count : none;
  };
  const auto finish = SERRATE_LAMBDA(Index most) {
    verdict.store(0, irregular.raised() ? none : greater(most, 0));
    longest.store(0, greater(most, 0));
  };
  reduce(engine, over(strings), size, Greatest<>{}, finish);
  return engine.read(verdict, 0);
}

struct Measured {
  Characters text;
  Index longest;
};

/// Fails the call at an invalid or cut lead. There is at least one string. Blocks.
template <class Engine, class Offset>
Measured find_characters(Engine& engine, Out<Index> longest, In<Byte> bytes, In<Offset> all_offsets,
                         Index count) {
  const Lists strings(all_offsets, count);
  const auto irregular = new_flag(engine);
  const Characters usual =
      usual_characters(engine, bytes, all_offsets.subspan(0, count + 1), irregular);
  const Index usual_most = measure(engine, longest, usual, strings, irregular);
  if (usual_most != none) return {usual, usual_most};

  const Index origin = engine.read(all_offsets, 0);
  const Window<const Byte> text =
      bytes.subspan(origin, distance(origin, engine.read(all_offsets, count)));
  const Characters exact{usual.bytes, origin, exact_leads(engine, text)};
  const auto check = SERRATE_LAMBDA(Index at, Byte lead)->Check {
    if (lead < 0x80 || !exact.leads.is_kept(at)) return pass;
    const auto holds = [&](Index i) { return strings[i].stop > origin + at; };
    const Index stop = strings[first_where(count - 1, holds)].stop;
    const bool is_whole = width_of(lead) > 1 && origin + at + width_of(lead) <= stop;
    return is_whole ? pass : fail(Error::invalid_utf8, none, lead);
  };
  map(engine, over(text), costly(check));
  const Index most = measure(engine, longest, exact, strings, new_flag(engine));
  if (most == none) engine.fault().raise();
  return {exact, most};
}

}  // namespace serrate::detail
