#include "numpy_loops.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>

#include "quick_loops.hpp"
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

QuickLoop quick_loop_of(nb::handle ufunc, int loop, const plans::Function::Loop& numpys) {
  const auto* const object = reinterpret_cast<const PyUFuncObject*>(ufunc.ptr());
  const char type = object->types[Index{loop} * object->nargs];
  if (type != NPY_FLOAT && type != NPY_DOUBLE) return nullptr;
  if (!ufunc.is(nb::getattr(nb::module_::import_("numpy"), object->name, nb::none())))
    return nullptr;
  return quick_loop_for(object->name,
                        type == NPY_FLOAT ? plans::Type::float32 : plans::Type::float64, numpys);
}

}  // namespace

plans::Function::Loop ufunc_loop(nb::handle ufunc, int loop, bool may_fail) {
  if (!nb::isinstance(ufunc, nb::module_::import_("numpy").attr("ufunc")))
    throw nb::type_error("not a ufunc");
  const auto* const object = reinterpret_cast<const PyUFuncObject*>(ufunc.ptr());
  if (loop < 0 || loop >= object->ntypes || object->functions[loop] == nullptr)
    throw nb::index_error("no such loop");
  void* const data = object->data == nullptr ? nullptr : object->data[loop];
  auto numpys = [owner = kept_alive(ufunc), function = object->functions[loop], data, may_fail](
                    char** items, Index count, const Index* strides) {
    const npy_intp size = count;
    const auto call = [&] {
      function(items, &size, reinterpret_cast<const npy_intp*>(strides), data);
    };
    if (may_fail) return raises_nothing(call);
    call();
    return true;
  };
  const QuickLoop quick = quick_loop_of(ufunc, loop, numpys);
  if (quick == nullptr) return numpys;
  return [quick, numpys](char** items, Index count, const Index* strides) {
    return quick(items, count, strides) || numpys(items, count, strides);
  };
}

std::shared_ptr<void> kept_alive(nb::handle object) {
  return {object.inc_ref().ptr(), [](void* held) {
            if (nb::is_alive()) with_gil([held] { Py_DECREF(static_cast<PyObject*>(held)); });
          }};
}

}  // namespace serrate::detail::python
