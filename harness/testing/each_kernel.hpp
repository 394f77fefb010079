// Makes a GoogleTest test of each kernel on each space, named KERNEL_SPACE.
#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include <serrate/harness/space.hpp>

namespace serrate::detail::harness {

struct Subject {
  const Kernel* kernel;
  std::string space;  ///< Empty in a test that runs nothing.

  friend std::ostream& operator<<(std::ostream& stream, const Subject& subject) {
    return stream << subject.kernel->name << (subject.space.empty() ? "" : "_") << subject.space;
  }
};

class KernelTest : public testing::TestWithParam<Subject> {
 protected:
  static const Kernel& kernel() { return *GetParam().kernel; }
};

/// All but the reference.
inline std::vector<std::string> parallel_spaces() {
  std::vector<std::string> names = space_names();
  std::erase(names, "reference");
  return names;
}

inline std::vector<Subject> each_kernel(const std::vector<std::string>& spaces = {""}) {
  std::vector<Subject> all;
  for (const Kernel& kernel : catalog::kernels()) {
    for (const std::string& space : spaces) all.push_back({&kernel, space});
  }
  return all;
}

}  // namespace serrate::detail::harness
