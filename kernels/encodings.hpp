// The parallel kernels of reference/encodings.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::encodings {

template <class Engine>
void convert_numbers(Engine& engine, Out<std::uint8_t> out, Index out_kind,
                     In<std::uint8_t> numbers, Index kind, Index length);

template <class Engine>
void pack_bits(Engine& engine, Out<std::uint8_t> bits, In<std::int8_t> mask, Index length);

template <class Engine, OffsetType Offset>
void check_utf8(Engine& engine, In<std::uint8_t> bytes, Index length, In<Offset> offsets,
                Index lists);

}  // namespace serrate::detail::encodings

SERRATE_PUBLISH(encodings, convert_numbers)
SERRATE_PUBLISH(encodings, pack_bits)
SERRATE_PUBLISH(encodings, check_utf8)
