// Masks, indices, tags and faults.
#include <algorithm>
#include <numeric>

#include <serrate/harness/draws.hpp>
#include <serrate/harness/edges.hpp>
#include <serrate/harness/parallel.hpp>

namespace serrate::detail::harness {
namespace {

/// `value(random)` for each of `count` items. Fuzzing sometimes repeats values in runs.
template <class Function>
Flags draw_bytes(Draft& draft, Index count, const Function& value) {
  Flags bytes = zeroed<std::uint8_t>(count);
  const double repeat = draft.sometimes() ? draft.random().pick({0.7, 0.97, 0.999}) : 0;
  std::uint8_t* const data = bytes.data();
  for_chunks(draft, count, [=](Index begin, Index end, Random& shared) {
    Random random = shared;  // A store of a byte cannot change a local.
    for (Index i = begin; i < end; ++i) {
      data[i] = repeat > 0 && i > begin && random.chance(repeat) ? data[i - 1] : value(random);
    }
  });
  return bytes;
}

}  // namespace

void for_chunks(Draft& draft, Index count,
                const std::function<void(Index, Index, Random&)>& visit) {
  const std::uint64_t seed = draft.random().bits();
  in_pieces(count, [&](Index begin, Index end) {
    Random random(Random(seed + begin).bits());
    visit(begin, end, random);
  });
}

Flags draw_missing(Draft& draft, Index count) {
  double rate = draft.variant_has("10%") ? 0.1 : 0.5;
  if (draft.variant_has("none")) rate = 0;
  if (draft.variant_has("99%")) rate = 0.99;
  if (draft.fuzzing()) rate = draft.random().pick({0.0, 0.01, 0.1, 0.3, 0.5, 0.5, 0.9, 0.99, 1.0});
  return draw_bytes(draft, count, [rate](Random& random) { return random.chance(rate); });
}

Flags draw_mask(Draft& draft, const Flags& flags, bool negate) {
  Flags mask = zeroed<std::uint8_t>(count_of(flags));
  const bool any_bits = draft.sometimes(0.4);
  for_chunks(draft, count_of(flags), [&](Index begin, Index end, Random& random) {
    for (Index i = begin; i < end; ++i) {
      const Index set =
          any_bits ? random.pick<Index>({1, 2, 0x80, 0xff, random.between(1, 255)}) : 1;
      mask[i] = static_cast<std::uint8_t>(set * Index{(flags[i] != 0) != negate});
    }
  });
  return mask;
}

Integers draw_carry(Draft& draft, Index count, Index extent) {
  const bool shuffled = draft.fuzzing() ? draft.sometimes(0.5) : draft.variant_has("shuffled");
  if (shuffled) return draw_integers(draft, count, 0, extent - 1);
  const double step = static_cast<double>(extent) / static_cast<double>(greater(count, 1));
  Integers carry = draw_each(draft, count, [=](Index i, Random& random) {
    const double place = (static_cast<double>(i) + 0.999 * random.unit()) * step;
    return place < 0x1p63 ? clamp(static_cast<Index>(place), 0, greater(extent - 1, 0))
                          : extent - 1;
  });
  if (draft.sometimes()) std::reverse(carry.begin(), carry.end());
  if (count > 0 && draft.sometimes(0.1)) {
    carry.assign(count, Index{carry[draft.random().below(count)]});
  }
  return carry;
}

Integers draw_option_index(Draft& draft, const Flags& missing, Index extent) {
  Integers index = draw_carry(draft, count_of(missing), extent);
  const bool any_negative = draft.sometimes(0.4);
  for_chunks(draft, count_of(missing), [&](Index begin, Index end, Random& random) {
    for (Index i = begin; i < end; ++i) {
      const Index negative = any_negative ? random.pick<Index>({-1, -2, -100, INT32_MIN}) : -1;
      index[i] = missing[i] != 0 || extent <= 0 ? negative : index[i];
    }
  });
  return index;
}

Flags draw_tags(Draft& draft, Index count, Index kinds) {
  if (draft.variant_has(tags_in_runs.variant)) {
    Flags tags = zeroed<std::uint8_t>(count);
    for (Index i = 0; i < count; ++i) tags[i] = static_cast<std::uint8_t>(i * kinds / count);
    return tags;
  }
  const Index favourite = draft.random().below(kinds);
  const double bias = draft.sometimes() ? draft.random().pick({0.5, 0.98, 1.0}) : 0;
  return draw_bytes(draft, count, [=](Random& random) {
    return bias > 0 && random.chance(bias) ? favourite : random.below(kinds);
  });
}

Integers draw_integers(Draft& draft, Index count, Index low, Index high) {
  const bool ends = high >= low && draft.sometimes(0.4);
  return draw_each(draft, count, [=](Index /*i*/, Random& random) {
    return ends && random.chance(0.3) ? random.pick({low, high}) : random.between(low, high);
  });
}

Integers draw_any_integers(Draft& draft, std::string_view name, Index count) {
  const Type type = draft.type(name);
  if (draft.sometimes(0.3)) {
    return draw_each(draft, count,
                     [type](Index /*i*/, Random& random) { return draw_extreme(random, type); });
  }
  if (draft.sometimes(0.3)) return draw_integers(draft, count, lowest_of(type), highest_of(type));
  const Index low = draft.sometimes(0.5) ? greater(lowest_of(type), -20) : 0;
  return draw_integers(draft, count, low, lesser(highest_of(type), 999));
}

Index draw_extreme(Random& random, Type type) {
  const Index low = lowest_of(type);
  const Index high = highest_of(type);
  const Index power =
      Index{1} << random.pick<Index>({7, 8, 15, 16, 31, 32, 53, 62, random.below(63)});
  const Index near = random.between(-1, 1);
  return clamp(random.pick({low, low + 1, high - 1, high, near, power + near, near - power}), low,
               high);
}

Integers draw_faults(Draft& draft, Index count) {
  Random& random = draft.random();
  const Integers& edges = edge_lengths();
  const Index edges_below = std::lower_bound(edges.begin(), edges.end(), count) - edges.begin();
  Integers places;
  for (int k = 0; k < draft.recipe().faults && count > 0; ++k) {
    const Index anywhere = random.below(count);
    const Index beside = places.empty() ? anywhere : places.back() + random.between(-1, 1);
    const Index edge = edges[random.below(edges_below)];
    const Index place =
        random.pick<Index>({0, count - 1, edge, beside, beside, anywhere, anywhere, anywhere});
    places.push_back(clamp(place, 0, count - 1));
  }
  return places;
}

Index draw_beyond(Random& random, Index extent, Index highest) {
  const Index room = distance(extent, highest);
  return wrapping_add(extent,
                      lesser(room, random.pick<Index>({0, 0, 0, 1, random.below(100), room})));
}

Integers running_sum(const Integers& lengths, Index first) {
  Integers offsets = with_room<Index>(count_of(lengths) + 1);
  offsets.push_back(first);
  for (const Index length : lengths) offsets.push_back(first = wrapping_add(first, length));
  return offsets;
}

Index total_of(const Integers& values) {
  return std::accumulate(values.begin(), values.end(), Index{0},
                         [](Index a, Index b) { return wrapping_add(a, b); });
}

Index count_set(const Flags& flags) {
  return count_of(flags) - std::count(flags.begin(), flags.end(), 0);
}

}  // namespace serrate::detail::harness
