// The parts of fused loops that users' code need not compile, for each engine.
#include <serrate/arrays/detail/shape.hpp>
#include <serrate/kernels/primitives/common/virtual_pieces.hpp>

namespace serrate::detail {

SERRATE_INSTANTIATE(accumulate)
SERRATE_INSTANTIATE(cut_into_pieces, arrays::Shape)
SERRATE_INSTANTIATE(total_pieces)

}  // namespace serrate::detail
