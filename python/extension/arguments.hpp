#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/catalog/catalog.hpp>

#include "space.hpp"

namespace serrate::detail::python {

/// Python's arguments as the catalog takes them. Throws if any has the wrong type or layout.
class Unpacked {
 public:
  /// A `count` stands for the first argument, which `objects` then leave out.
  Unpacked(const Space& space, const char* name, const catalog::Kernel& kernel,
           const catalog::Specialisation& specialisation, const nb::args& objects, Index* count);

  [[nodiscard]] std::span<catalog::Argument> arguments() { return arguments_; }

  /// In all the buffers.
  [[nodiscard]] Index items() const { return items_; }

 private:
  catalog::Argument scalar(nb::handle object, catalog::Type type);
  Extent buffer(nb::handle object, catalog::Type type, bool written);
  catalog::Argument table(nb::handle object, catalog::Type type, bool written);

  /// Calls a method without arguments, and keeps its result alive for the call.
  nb::handle derive(nb::handle object, const char* method);

  /// `problem`, after the names of the kernel and of the parameter being unpacked.
  [[nodiscard]] std::string blame(const std::string& problem) const;

  const Space& space_;
  std::string_view name_;
  const catalog::Kernel& kernel_;
  std::vector<catalog::Argument> arguments_;
  std::vector<std::vector<Extent>> tables_;
  std::vector<nb::object> kept_;
  Index items_ = 0;
};

}  // namespace serrate::detail::python
