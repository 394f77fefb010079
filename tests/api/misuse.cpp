// A correct call, which each of the macros below turns into one that must not compile.
#include <vector>

#include <serrate/kernels/context.hpp>
#include <serrate/kernels/lists.hpp>

namespace serrate::misuse {

/// A memory space that no execution space can access, even in a build without a GPU.
struct Elsewhere {
  using memory_space = Elsewhere;
  using execution_space = Kokkos::DefaultExecutionSpace;
  using device_type = Kokkos::Device<execution_space, Elsewhere>;
  using size_type = std::size_t;
  static constexpr const char* name() { return "Elsewhere"; }
};

#if defined(WRONG_SPACE)
using Selection = Kokkos::View<Index*, Elsewhere>;
#elif defined(WRONG_RANK)
using Selection = Kokkos::View<Index**>;
#elif defined(STRIDED)
using Selection = Kokkos::View<Index*, Kokkos::LayoutStride>;
#elif defined(NOT_A_VIEW)
using Selection = std::vector<Index>;
#elif defined(CONST_OUTPUT)
using Selection = Kokkos::View<const Index*>;
#else
using Selection = Kokkos::View<Index*>;
#endif

Status call(Context<>& context, const Selection& ranks, const Kokkos::View<const Index*>& offsets) {
  return list_array::localindex(context, ranks, offsets, 1);
}

}  // namespace serrate::misuse
