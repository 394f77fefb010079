#include <iostream>
#include <vector>

#include <serrate/reference.hpp>

int main() {
  const std::vector<serrate::Index> starts = {0, 10, 20, 30};
  const std::vector<serrate::Index> stops = {0, 11, 22, 33};
  std::vector<serrate::Index> offsets(5);
  if (!serrate::reference::list_array::compact_offsets(offsets, starts, stops, 4).ok()) return 1;
  std::cout << "offsets:";
  for (const serrate::Index offset : offsets) std::cout << ' ' << offset;
  std::cout << '\n';
}
