// tabulate_quads(engine, out, value(at, count) -> Quad)
//     Fills a window of bytes with aligned stores. `value` gives the `count` bytes from `at` on:
//     16, or fewer at either end.
#pragma once

#include <serrate/kernels/primitives/device/map.hpp>
#include <serrate/kernels/primitives/quads.hpp>

namespace serrate::detail {

/// The bytes of a window that lie in one aligned quad.
struct QuadPart {
  Index at;
  int count;

  SERRATE_FUNCTION static Index quads_of(const void* data, Index size) {
    return size <= 0 ? 0 : divide_up(quad_skew(data) + size, quad_bytes);
  }

  SERRATE_FUNCTION QuadPart(const void* data, Index size, Index quad)
      : at(greater(quad * quad_bytes - quad_skew(data), 0)),
        count(static_cast<int>(lesser((quad + 1) * quad_bytes - quad_skew(data), size) - at)) {}

  SERRATE_FUNCTION void store(Byte* data, const Quad& quad) const {
    if (count == quad_bytes) return store_as(data + at, quad);
    SERRATE_UNROLL
    for (int k = 0; k < quad_bytes - 1; ++k) {
      if (k < count) data[at + k] = item_of<Byte>(quad, k);
    }
  }
};

template <class Value>
struct QuadWorker {
  Window<Byte> out;
  Value value;

  SERRATE_FUNCTION void operator()(Index quad) const {
    const QuadPart part(out.data(), out.size(), quad);
    part.store(out.data(), value(part.at, part.count));
  }
};

template <class Value>
void tabulate_quads(DeviceEngine& engine, Window<Byte> out, Value value) {
  map(engine, QuadPart::quads_of(out.data(), out.size()), QuadWorker<Value>{out, value});
}

}  // namespace serrate::detail
