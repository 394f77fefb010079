#include "numpy_loops.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "space.hpp"

namespace serrate::detail::python {
namespace {

static_assert(sizeof(npy_intp) == sizeof(Index));

template <class Call>
bool raises_nothing(const Call& call) {
  bool has_raised = false;
  with_gil([&] {
    {
      const WithoutGil released;
      call();
    }
    has_raised = PyErr_Occurred() != nullptr;
    PyErr_Clear();
  });
  return !has_raised;
}

/// Angles are wrapped by `x % period`, for which NumPy calls `fmod`. Within one period of the
/// range, a sum has the same bits in a twentieth of the time. False if that does not serve.
template <class T>
bool wrap_angles(char** items, Index count, const Index* strides) {
  constexpr Index width = sizeof(T);
  if (strides[0] != width || strides[1] != 0 || strides[2] != width) return false;
  const auto* const angles = reinterpret_cast<const T*>(items[0]);
  const T period = *reinterpret_cast<const T*>(items[1]);
  auto* const out = reinterpret_cast<T*>(items[2]);
  if (!std::isnormal(period) || period < 0 || period > std::numeric_limits<T>::max() / 2)
    return false;
  // As integers, magnitudes compare without an exception, and NaN is the largest.
  using Bits = std::conditional_t<width == 4, std::int32_t, std::int64_t>;
  const auto below = std::bit_cast<Bits>(period);
  const auto above = std::bit_cast<Bits>(2 * period);
  Bits is_far = 0;
  for (Index i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<Bits>(angles[i]);
    is_far |= Bits{(bits & std::numeric_limits<Bits>::max()) >= (bits < 0 ? below : above)};
  }
  if (is_far != 0) return false;
  for (Index i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<Bits>(angles[i]);
    const Bits up = bits < 0 && bits != std::numeric_limits<Bits>::min() ? below : 0;
    const Bits down = bits >= below ? below : 0;
    out[i] = angles[i] + (std::bit_cast<T>(up) - std::bit_cast<T>(down));
  }
  return true;
}

using Shortcut = bool (*)(char** items, Index count, const Index* strides);

Shortcut shortcut_for(nb::handle ufunc, int type) {
  if (!ufunc.is(nb::module_::import_("numpy").attr("remainder"))) return nullptr;
  if (type == NPY_FLOAT) return wrap_angles<float>;
  return type == NPY_DOUBLE ? wrap_angles<double> : nullptr;
}

}  // namespace

plans::Function::Loop ufunc_loop(nb::handle ufunc, int loop, bool may_fail) {
  if (!nb::isinstance(ufunc, nb::module_::import_("numpy").attr("ufunc")))
    throw nb::type_error("not a ufunc");
  const auto* const object = reinterpret_cast<const PyUFuncObject*>(ufunc.ptr());
  if (loop < 0 || loop >= object->ntypes || object->functions[loop] == nullptr)
    throw nb::index_error("no such loop");
  void* const data = object->data == nullptr ? nullptr : object->data[loop];
  const Shortcut shortcut = shortcut_for(ufunc, object->types[Index{loop} * object->nargs]);
  return [shortcut, owner = kept_alive(ufunc), function = object->functions[loop], data, may_fail](
             char** items, Index count, const Index* strides) {
    if (shortcut != nullptr && shortcut(items, count, strides)) return true;
    const npy_intp size = count;
    const auto call = [&] {
      function(items, &size, reinterpret_cast<const npy_intp*>(strides), data);
    };
    if (may_fail) return raises_nothing(call);
    call();
    return true;
  };
}

std::shared_ptr<void> kept_alive(nb::handle object) {
  return {object.inc_ref().ptr(), [](void* held) {
            if (nb::is_alive()) with_gil([held] { Py_DECREF(static_cast<PyObject*>(held)); });
          }};
}

}  // namespace serrate::detail::python
