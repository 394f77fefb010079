// Results that may not fit offsets of 32 bits.
#pragma once

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

template <class Value>
struct AtMost {
  Index highest;
  Value value;

  SERRATE_FUNCTION Check operator()() const {
    return value() > highest ? fail(Error::offset_overflow) : pass;
  }
};

/// Fails the call if `value()` exceeds the greatest `Offset`. Free for 64 bits.
template <OffsetType Offset, class Engine, class Value>
void require_fit(Engine& engine, const Value& value) {
  if constexpr (is_narrow<Offset>) once(engine, AtMost<Value>{highest_offset<Offset>, value});
}

}  // namespace serrate::detail
