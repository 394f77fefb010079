// Reading, comparing and writing strings many bytes at a time, inside a `piece_map`.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <serrate/kernels/primitives/pieces.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>
#include <serrate/kernels/primitives/quads.hpp>

namespace serrate::detail {

/// The eight bytes from `at >= 0` on. Those beyond the window are 0.
SERRATE_FUNCTION Octet octet_at(Window<const Byte> bytes, Index at) {
  Octet octet = 0;
#ifdef SERRATE_ON_DEVICE
  // A device loads only aligned words.
  const auto skew = static_cast<Index>((reinterpret_cast<std::uintptr_t>(bytes.data()) + at) % 8);
  if (at >= skew && at - skew + 16 <= bytes.size()) {
    const auto* const words = reinterpret_cast<const Octet*>(bytes.data() + (at - skew));
    return load(words) >> (8 * skew) | load(words + 1) << 1U << (63 - 8 * skew);
  }
#else
  if (at + 8 <= bytes.size()) [[likely]] {
    std::memcpy(&octet, bytes.data() + at, sizeof octet);
    return octet;
  }
#endif
  SERRATE_NO_UNROLL
  for (Index k = lesser(bytes.size() - at, 8) - 1; k >= 0; --k) octet = octet << 8U | bytes[at + k];
  return octet;
}

/// Keeps the first `count` bytes of an octet, from 0 to 8, and clears the others.
SERRATE_FUNCTION Octet first_bytes(Octet octet, Index count) {
  return octet & ~(~Octet{0} << (4 * count) << (4 * count));
}

/// How many of the `count` bytes from `a` and from `b` on agree before the first that do not.
SERRATE_FUNCTION Index common_prefix(Window<const Byte> bytes, Index a, Index b, Index count) {
  for (Index k = 0; k < count; k += 8) {
    const Octet differs = octet_at(bytes, a + k) ^ octet_at(bytes, b + k);
    if (differs != 0) return lesser(k + count_bits(~differs & (differs - 1)) / 8, count);
  }
  return count;
}

/// Steps through the parts of strings that lie in a piece: `for (Parts part(...); part.next();)`.
/// A run of empty strings costs the logarithm of its length.
class Parts {
 public:
  /// `offsets` has at least one entry.
  SERRATE_FUNCTION Parts(Window<const Index> offsets, Range piece)
      : offsets_(offsets),
        end_(greater(piece.begin, offsets[0])),
        limit_(lesser(piece.end, offsets[offsets.size() - 1])) {
    if (end_ < limit_) string_ = holder_among(0, offsets.size() - 1) - 1;
  }

  SERRATE_FUNCTION bool next() {
    if (end_ >= limit_) return false;
    // The last offset is above `end_`, so the search stops there at the latest.
    if (offsets_[++string_ + 1] <= end_) {
      const Index left = offsets_.size() - 1 - string_;
      Index reach = 2;
      while (reach < left && offsets_[string_ + reach] <= end_) reach *= 2;
      string_ = holder_among(string_ + reach / 2, lesser(reach, left) - reach / 2);
    }
    begin_ = end_;
    end_ = lesser(offsets_[string_ + 1], limit_);
    return true;
  }

  [[nodiscard]] SERRATE_FUNCTION Index string() const { return string_; }
  [[nodiscard]] SERRATE_FUNCTION Index begin() const { return begin_; }
  [[nodiscard]] SERRATE_FUNCTION Index size() const { return end_ - begin_; }

  /// The bytes of the string before this part.
  [[nodiscard]] SERRATE_FUNCTION Index rank() const {
    return wrapping_subtract(begin_, offsets_[string_]);
  }

 private:
  /// Which of `count` strings holds the next byte, given that the last of them stops beyond it.
  [[nodiscard]] SERRATE_FUNCTION Index holder_among(Index first, Index count) const {
    const auto stops_beyond = [this, first](Index k) { return offsets_[first + k + 1] > end_; };
    return first + first_where(count - 1, stops_beyond);
  }

  Window<const Index> offsets_;
  Index string_ = 0;
  Index begin_ = 0;
  Index end_;
  Index limit_;
};

/// Fills a piece of an output from its front to its end, which the caller must not pass. A short
/// string is written at a fixed width, without a branch on its size; the next overwrites the
/// excess.
class HostWriter {
 public:
  explicit HostWriter(Window<Byte> piece) : at_(piece.data()), end_(at_ + piece.size()) {}

  /// Appends `count >= 0` bytes, which are a fault if they leave `bytes`.
  void copy(In<Byte> bytes, Index from, Index count) {
    if (is_short(count) && is_below(from, greater(bytes.size() - host_short_bytes, 0))) {
      std::memcpy(at_, bytes.data() + from, host_short_bytes);
    } else if (const Window<const Byte> source = bytes.subspan(from, count); source.size() > 0) {
      std::memcpy(at_, source.data(), count);
    }
    at_ += count;
  }

  /// As `copy`, and then zeros up to `width` bytes. A narrow row takes no branch on `count`.
  void copy_padded(In<Byte> bytes, Index from, Index count, Index width) {
    using Lanes [[gnu::vector_size(16)]] = signed char;
    constexpr Index step = sizeof(Lanes);
    if (width <= host_narrow_bytes && end_ - at_ >= width + step &&
        is_below(from, greater(bytes.size() - width - step, 0))) {
      Lanes left = static_cast<signed char>(count) -
                   Lanes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
      for (Index k = 0; k < width; k += step, left -= step) {
        Lanes part;
        std::memcpy(&part, bytes.data() + from + k, step);
        part &= left > 0;
        std::memcpy(at_ + k, &part, step);
      }
      at_ += width;
      return;
    }
    copy(bytes, from, count);
    std::memset(at_, 0, width - count);
    at_ += width - count;
  }

 private:
  [[nodiscard]] bool is_short(Index count) const {
    return count <= host_short_bytes && end_ - at_ >= host_short_bytes;
  }

  Byte* at_;
  Byte* end_;
};

/// As `HostWriter`. It collects whole octets, so that a device stores each at once.
class DeviceWriter {
 public:
  SERRATE_FUNCTION explicit DeviceWriter(Window<Byte> piece) : piece_(piece) {}

  SERRATE_FUNCTION void copy(In<Byte> bytes, Index from, Index count) {
    if (bytes.subspan(from, count).size() == 0) return;
    append({bytes.data(), bytes.size()}, from, count);
  }

 private:
  SERRATE_FUNCTION void append(Window<const Byte> bytes, Index from, Index count) {
    while (count > 0) {
      const Index taken = lesser(8 - at_ % 8, count);
      octet_ |= first_bytes(octet_at(bytes, from), taken) << (8 * (at_ % 8));
      from += taken;
      count -= taken;
      at_ += taken;
      if (at_ % 8 == 0 || at_ == piece_.size()) flush();
    }
  }

  SERRATE_FUNCTION void flush() {
    const Index begin = (at_ - 1) / 8 * 8;
    Byte* const address = piece_.data() + begin;
    if (at_ % 8 == 0 && reinterpret_cast<std::uintptr_t>(address) % 8 == 0) {
      *reinterpret_cast<Octet*>(address) = octet_;
    } else {
      SERRATE_NO_UNROLL
      for (Index k = 0; k < at_ - begin; ++k) address[k] = static_cast<Byte>(octet_ >> (8 * k));
    }
    octet_ = 0;
  }

  Window<Byte> piece_;
  Index at_ = 0;
  Octet octet_ = 0;
};

template <class Engine>
using Writer = std::conditional_t<is_host<Engine>, HostWriter, DeviceWriter>;

/// Copies each string `i` from `sources[i]` in `bytes` to `places[i]` in `out`, where the strings
/// lie end to end from 0. `places` has an entry for the total too. `out` is not `bytes`.
template <class Engine>
void concatenate(Engine& engine, Out<Byte> out, Window<const Index> places, In<Byte> bytes,
                 Window<const Index> sources) {
  const auto copy = SERRATE_LAMBDA(Range piece) {
    piece.end = lesser(piece.end, places[places.size() - 1]);
    Writer<Engine> writer(out.subspan(piece.begin, distance(piece.begin, piece.end)));
    for (Parts part(places, piece); part.next();) {
      prefetch_gather(bytes, sources, part.string());
      writer.copy(bytes, wrapping_add(sources[part.string()], part.rank()), part.size());
    }
  };
  piece_map(engine, out.size(), copy);
}

}  // namespace serrate::detail
