// awkward-cpp's own CPU kernels, to time beside ours.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include <serrate/catalog/catalog.hpp>

#include "results.hpp"

namespace serrate::detail::benchmarks {

class Peer {
 public:
  /// Loads the library that a file of `python -m benchmarks peer` describes. Throws
  /// std::runtime_error.
  explicit Peer(const std::filesystem::path& description);

  [[nodiscard]] const std::string& version() const { return version_; }

  /// A call of the peer's kernel on host buffers, which throws if the kernel fails. Empty if the
  /// peer lacks that specialisation.
  [[nodiscard]] std::function<void()> bind(const catalog::Kernel& kernel,
                                           const catalog::Specialisation& specialisation,
                                           catalog::Arguments arguments) const;

 private:
  std::string version_;
  std::map<std::string, void*> functions_;  ///< By the kernel's name and its parameters' types.
};

}  // namespace serrate::detail::benchmarks
