// The items of lists, in any type.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

enum class Style : std::uint8_t { usual, few, wide, ascending, descending, zeros, ones };

/// What one buffer's items are like.
struct Mixture {
  Items kind;
  Style style;
  Index count;
  double special_rate;
  double spread;  ///< How far factors are from 1.
};

template <class T>
T from_bits(std::uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <FloatType T>
T special(Items kind, Random& random) {
  using Limits = std::numeric_limits<T>;
  const T large = kind == Items::any ? Limits::max() : 1;
  const bool tiny_fits = kind == Items::any || kind == Items::terms;
  const T tiny = tiny_fits ? random.pick({Limits::denorm_min(), Limits::min()}) : 1;
  const T value = random.pick<T>({Limits::quiet_NaN(), Limits::infinity(), 0, 0, large, tiny});
  return random.chance(0.5) ? value : -value;
}

template <class T>
T special(Items /*kind*/, Random& random) {
  if (std::is_same_v<T, std::uint64_t> && random.chance(0.5)) {
    return static_cast<T>(draw_extreme(random));  // Its upper half.
  }
  return static_cast<T>(draw_extreme(random, catalog::type_of<T>()));
}

/// For the styles that all types share.
Index plain(const Mixture& mixture, Index i, Random& random) {
  switch (mixture.style) {
    case Style::ascending:
      return i / 2 - 20;
    case Style::descending:
      return (mixture.count - i) / 2 - 20;
    case Style::zeros:
      return 0;
    case Style::ones:
      return 1;
    default:
      return random.between(-3, 3);
  }
}

double factor(const Mixture& mixture, Random& random) {
  return 1 + mixture.spread * (2 * random.unit() - 1);
}

template <FloatType T>
T ordinary(const Mixture& mixture, Index i, Random& random) {
  if (mixture.kind == Items::factors) {
    const double size = mixture.style == Style::ones ? 1 : factor(mixture, random);
    return static_cast<T>(size * static_cast<double>(2 * random.below(2) - 1));
  }
  if (mixture.style == Style::usual) return static_cast<T>(200 * random.unit() - 100);
  if (mixture.style != Style::wide) return static_cast<T>(plain(mixture, i, random));
  if (mixture.kind == Items::any) return from_bits<T>(random.bits());
  const double fraction = 2 * random.unit() - 1;
  return static_cast<T>(std::ldexp(fraction, static_cast<int>(random.between(-12, 12))));
}

template <class T>
T ordinary(const Mixture& mixture, Index i, Random& random) {
  const bool any = mixture.style == Style::usual || mixture.style == Style::wide;
  if constexpr (std::is_same_v<T, bool>) {
    return any ? random.chance(0.5) : plain(mixture, i, random) > 0;
  } else {
    auto bits = static_cast<std::uint64_t>(plain(mixture, i, random));
    if (mixture.style == Style::usual) bits = random.below(Index{1} << 20);
    if (mixture.style == Style::wide) bits = random.bits();
    // A few dozen even factors would make every product 0.
    return static_cast<T>(mixture.kind == Items::factors && any ? bits | 1 : bits);
  }
}

template <class T>
void fill(Draft& draft, T* items, const Mixture& mixture) {
  for_chunks(draft, mixture.count, [&](Index begin, Index end, Random& shared) {
    Random random = shared;
    for (Index i = begin; i < end; ++i) items[i] = ordinary<T>(mixture, i, random);
    if constexpr (FloatType<T>) {
      for (Index i = begin; mixture.kind == Items::complex_factors && i + 1 < end; i += 2) {
        const double modulus = factor(mixture, random);
        const double angle = 2 * std::numbers::pi * random.unit();
        items[i] = static_cast<T>(modulus * std::cos(angle));
        items[i + 1] = static_cast<T>(modulus * std::sin(angle));
      }
    }
    for (Index i = begin; mixture.special_rate > 0 && i < end; ++i) {
      if (random.chance(mixture.special_rate)) items[i] = special<T>(mixture.kind, random);
    }
  });
}

}  // namespace

Buffer& draw_items(Draft& draft, std::string_view name, Index count, Items kind) {
  if (draft.is_scalar(name)) count = 1;
  Random& random = draft.random();
  const auto size = static_cast<double>(count + 1);
  // In a benchmark a running product stays normal; when fuzzing, so does that of any of the items.
  Mixture mixture{kind, Style::usual, count, 0, std::min(0.5, 10 / std::sqrt(size))};
  if (draft.fuzzing()) {
    mixture.style =
        random.pick({Style::usual, Style::usual, Style::few, Style::few, Style::few, Style::wide,
                     Style::wide, Style::ascending, Style::descending, Style::zeros, Style::ones});
    const bool constant = mixture.style == Style::zeros || mixture.style == Style::ones;
    mixture.special_rate = random.pick({0.0, constant ? 3 / size : 0.0, 2 / size, 0.02, 0.4});
    mixture.spread = std::min(0.5, 100 / size);
  }
  Buffer items(draft.type(name), count);
  catalog::visit_type(items.type(), [&](auto zero) {
    fill(draft, reinterpret_cast<decltype(zero)*>(items.data()), mixture);
  });
  return draft.input(name, std::move(items));
}

bool wants_sorted_items(const Draft& draft) {
  return draft.variant_has(ascending_items.variant) || draft.variant_has(descending_items.variant);
}

void draw_sorted_items(Draft& draft, std::string_view name, const Integers& offsets) {
  const Type type = draft.type(name);
  const Index values = catalog::is_floating(type) ? Index{1} << 24 : highest_of(type);
  const double span = static_cast<double>(lesser(values, Index{1} << 40)) + 1;
  const bool descends = draft.variant_has(descending_items.variant);
  Integers items = zeroed<Index>(offsets.back());
  for_chunks(draft, count_of(offsets) - 1, [&](Index begin, Index end, Random& random) {
    for (Index list = begin; list < end; ++list) {
      const Index size = offsets[list + 1] - offsets[list];
      for (Index rank = 0; rank < size; ++rank) {
        const double place = static_cast<double>(rank) + 0.999 * random.unit();
        const Index slot = offsets[list] + (descends ? size - 1 - rank : rank);
        items[slot] = static_cast<Index>(place / static_cast<double>(size) * span);
      }
    }
  });
  draft.input(name, items);
}

}  // namespace serrate::detail::harness
