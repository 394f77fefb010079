#include "rig.hpp"

namespace serrate::detail::probes {

INSTANTIATE_TEST_SUITE_P(On, Primitives, testing::ValuesIn(all_variants()),
                         [](const auto& variant) { return variant.param.name; });

}  // namespace serrate::detail::probes

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  serrate::detail::probes::initialize_kokkos(argc, argv);
  const int failed = RUN_ALL_TESTS();
  serrate::detail::probes::finalize_kokkos();
  return failed;
}
