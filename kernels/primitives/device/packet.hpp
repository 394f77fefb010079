// Wide loads of a list's items, for the folds of a device.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// Neighbouring items that one aligned load fetches.
template <class Item>
struct Packet {
  static constexpr int size = sizeof(Item) == 1 ? 8 : (sizeof(Item) < 16 ? 16 / sizeof(Item) : 1);
  static constexpr int bytes = size * sizeof(Item);
  static constexpr bool usable = bytes == 8 || bytes == 16;

  std::uint32_t words[(bytes + 3) / 4];

  SERRATE_FUNCTION static Packet at(const Item* address) {
    Packet packet{};
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
    // The rest of the line is wanted soon, by this thread or by its neighbours.
    std::uint32_t* const to = packet.words;
    if constexpr (bytes == 16) {
      asm volatile("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                   : "l"(address));
    } else {
      asm volatile("ld.global.nc.L2::128B.v2.u32 {%0, %1}, [%2];"
                   : "=r"(to[0]), "=r"(to[1])
                   : "l"(address));
    }
#else
    memcpy(packet.words, __builtin_assume_aligned(address, bytes), bytes);
#endif
    return packet;
  }

  SERRATE_FUNCTION Item operator[](int k) const {
    if constexpr (sizeof(Item) < 4 && std::is_arithmetic_v<Item>) {
      constexpr unsigned bits = 8 * sizeof(Item);
      return static_cast<Item>((words[k * bits / 32] >> (k * bits % 32)) & ((1U << bits) - 1));
    } else {
      Item item;
      memcpy(&item, reinterpret_cast<const char*>(words) + k * sizeof(Item), sizeof(Item));
      return item;
    }
  }
};

/// Adds those items of a packet, whose first has rank `rank`, that are in a list of `size` items
/// from `begin` on. At least one is.
template <class Reducer, class State, class Item>
SERRATE_FUNCTION State add_packet(const Reducer& reducer, State state, const Packet<Item>& packet,
                                  Index begin, int rank, int size) {
  if constexpr (AddsBytes<Reducer, Item>) {
    constexpr std::uint64_t top_bits = 0x8080808080808080;
    const std::uint64_t word = std::uint64_t{packet.words[1]} << 32U | packet.words[0];
    const auto before = static_cast<unsigned>(rank < 0 ? -rank : 0);
    const auto after = static_cast<unsigned>(size - rank < 8 ? 8 - (size - rank) : 0);
    return reducer.add_bytes(state, word, (top_bits << (8 * before)) & (top_bits >> (8 * after)));
  } else {
    SERRATE_UNROLL
    for (int k = 0; k < Packet<Item>::size; ++k) {
      if (static_cast<unsigned>(rank + k) < static_cast<unsigned>(size)) {
        state = reducer.add(state, packet[k], begin + rank + k);
      }
    }
    return state;
  }
}

}  // namespace serrate::detail
