#include "numpy_loops.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>

#include "space.hpp"

namespace serrate::detail::python {
namespace {

static_assert(sizeof(npy_intp) == sizeof(Index));

template <class Call>
bool raises_nothing(const Call& call) {
  const nb::gil_scoped_acquire with_state;
  {
    const WithoutGil released;
    call();
  }
  const bool has_raised = PyErr_Occurred() != nullptr;
  PyErr_Clear();
  return !has_raised;
}

/// NumPy keeps the casts to its later types, such as float16, in a dictionary.
PyArray_VectorUnaryFunc* cast_to(const PyArray_ArrFuncs& functions, int type) {
  if (type < NPY_NTYPES_ABI_COMPATIBLE) return functions.cast[type];
  const nb::object capsule = nb::handle(functions.castdict)[nb::int_(type)];
  return reinterpret_cast<PyArray_VectorUnaryFunc*>(nb::cast<nb::capsule>(capsule).data());
}

}  // namespace

plans::Function::Loop ufunc_loop(nb::handle ufunc, int loop, bool may_fail) {
  if (!nb::isinstance(ufunc, nb::module_::import_("numpy").attr("ufunc"))) throw nb::type_error("not a ufunc");
  const auto* const object = reinterpret_cast<const PyUFuncObject*>(ufunc.ptr());
  if (loop < 0 || loop >= object->ntypes || object->functions[loop] == nullptr) throw nb::index_error("no such loop");
  void* const data = object->data == nullptr ? nullptr : object->data[loop];
  return [owner = kept_alive(ufunc), function = object->functions[loop], data, may_fail](
             char** items, Index count, const Index* strides) {
    const npy_intp size = count;
    const auto call = [&] { function(items, &size, reinterpret_cast<const npy_intp*>(strides), data); };
    if (may_fail) return raises_nothing(call);
    call();
    return true;
  };
}

plans::Function::Loop cast_loop(int from, int to) {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
  if (!PyTypeNum_ISNUMBER(from) || !PyTypeNum_ISNUMBER(to)) throw nb::type_error("not numbers");
  const nb::object type = nb::steal(reinterpret_cast<PyObject*>(PyArray_DescrFromType(from)));
  PyArray_ArrFuncs* const functions = PyDataType_GetArrFuncs(reinterpret_cast<PyArray_Descr*>(type.ptr()));
  PyArray_VectorUnaryFunc* const function = cast_to(*functions, to);
  return [function](char** items, Index count, const Index* /*strides*/) {
    function(items[0], items[1], count, nullptr, nullptr);
    return true;
  };
}

std::shared_ptr<void> kept_alive(nb::handle object) {
  return {object.inc_ref().ptr(), [](void* held) {
            if (!nb::is_alive()) return;
            const nb::gil_scoped_acquire acquired;
            Py_DECREF(static_cast<PyObject*>(held));
          }};
}

}  // namespace serrate::detail::python
