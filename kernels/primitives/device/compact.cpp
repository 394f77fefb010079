#include <serrate/kernels/primitives/device/compact.hpp>

#include <serrate/kernels/primitives/device/scan.hpp>
#include <serrate/kernels/primitives/operators.hpp>

namespace serrate::detail {
namespace {

struct WordCounts {
  const std::uint64_t* bits;
  Index* counts;

  SERRATE_FUNCTION Index operator()(Index word) const { return count_bits(load(bits + word)); }
  SERRATE_FUNCTION void operator()(Index word, Index before) const { counts[word] = before; }
};

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): the functor writes to it
void count_bits_before(DeviceEngine& engine, const std::uint64_t* bits, Index* counts,
                       Index words) {
  const WordCounts functor{bits, counts};
  scan(engine, words - 1, Add{}, functor, functor);
}

}  // namespace serrate::detail
