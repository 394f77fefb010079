#include <iostream>

#include <serrate/arrays.hpp>
#ifdef WITH_ARROW
#include <serrate/arrow.hpp>
#endif

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto counts = pairs(serrate::Array<serrate::List<int>>{{1, 2, 3}, {}, {4, 5}}).count();
  std::cout << "pairs: " << counts << '\n';
#ifdef WITH_ARROW
  serrate::write_arrow("counts.arrow", {{"pairs", counts}});
  std::cout << "read: " << serrate::ArrowTable("counts.arrow").column<int>("pairs") << '\n';
#endif
}
