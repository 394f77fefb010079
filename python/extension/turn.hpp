// Free-threaded Python has no GIL to guard the modules' state, so their functions take turns.
#pragma once

#include <nanobind/nanobind.h>

#include <utility>

namespace serrate::detail::python {

/// A critical section on the package, which all modules share since they share columns. Like the
/// GIL, it is let go within `WithoutGil`, so kernels and plans still run side by side. With a GIL
/// it does nothing.
class Turn {
 public:
  static void prepare() { package = nanobind::module_::import_("serrate").release(); }

 private:
  static inline nanobind::handle package;
  nanobind::ft_object_guard guard_{package};
};

/// For the binding of a function that reads or changes what threads share.
inline constexpr nanobind::call_guard<Turn> in_turn;

/// A module, all of whose functions take turns.
struct Module {
  nanobind::module_ object;

  template <class Function, class... Extras>
  void def(const char* name, Function&& function, const Extras&... extras) {
    object.def(name, std::forward<Function>(function), extras..., in_turn);
  }
};

}  // namespace serrate::detail::python
