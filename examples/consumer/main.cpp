// Calls kernels on a program's own Views and execution space instance.
#include <Kokkos_Core.hpp>
#include <iostream>
#include <vector>

#include <serrate/serrate.hpp>

using serrate::Index;
using Space = Kokkos::DefaultExecutionSpace;
using Indices = Kokkos::View<Index*, Space>;

void print(const Space& instance, const Indices& view) {
  const auto copy = Kokkos::create_mirror_view(view);
  Kokkos::deep_copy(instance, copy, view);
  instance.fence();
  std::cout << view.label() << ':';
  for (std::size_t i = 0; i < copy.size(); ++i) std::cout << ' ' << copy(i);
  std::cout << '\n';
}

int run(const Space& instance) {
  // Four lists, of 0, 1, 2 and 3 items, that start 10 items apart.
  const Index lists = 4;
  const Indices starts("starts", lists);
  const Indices stops("stops", lists);
  const Kokkos::RangePolicy<Space> each_list(instance, 0, lists);
  Kokkos::parallel_for(
      "make lists", each_list, KOKKOS_LAMBDA(Index i) {
        starts(i) = 10 * i;
        stops(i) = 11 * i;
      });

  // Deferred calls are queued on the instance, after the launch above. `wait` has their outcome.
  serrate::Context context(instance, serrate::Errors::deferred);
  const Indices offsets("offsets", lists + 1);
  const Indices ranks("ranks", 6);
  (void)serrate::list_array::compact_offsets(context, offsets, starts, stops, lists);
  (void)serrate::list_array::localindex(context, ranks, offsets, lists);
  if (const serrate::Status status = context.wait(); !status.ok()) {
    std::cerr << to_string(status) << '\n';
    return 1;
  }
  print(instance, offsets);
  print(instance, ranks);

  // An immediate call returns its own status. The last list does not fit a content of 30 items.
  context.set_errors(serrate::Errors::immediate);
  std::cout << to_string(serrate::list_array::validity(context, starts, stops, lists, 30)) << '\n';
  return 0;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run(Kokkos::Experimental::partition_space(Space(), std::vector{1})[0]);
}
