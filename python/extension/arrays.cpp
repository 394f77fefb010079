#include "arrays.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace serrate::detail::python {
namespace {

char kind_of(PyArray_Descr* dtype) { return PyArray_ISNBO(dtype->byteorder) ? dtype->kind : '\0'; }

/// Never freed: statics are destroyed after the interpreter.
nb::handle interned(const char* name) { return PyUnicode_InternFromString(name); }

}  // namespace

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

std::optional<Array> numpy_array(nb::handle object) {
  if (!PyArray_Check(object.ptr())) return std::nullopt;
  auto* const array = reinterpret_cast<PyArrayObject*>(object.ptr());
  return Array{PyArray_DATA(array),
               PyArray_SIZE(array),
               kind_of(PyArray_DESCR(array)),
               PyArray_ITEMSIZE(array),
               PyArray_IS_C_CONTIGUOUS(array) != 0,
               PyArray_ISWRITEABLE(array) != 0};
}

// Attributes are read one by one: DLPack and __cuda_array_interface__ cost several times as much.
std::optional<Array> cupy_array(nb::handle object, int device) {
  static const nb::handle c_contiguous = interned("c_contiguous");
  static const nb::handle data = interned("data");
  static const nb::handle device_id = interned("device_id");
  static const nb::handle dtype = interned("dtype");
  static const nb::handle flags = interned("flags");
  static const nb::handle ptr = interned("ptr");
  static const nb::handle size = interned("size");

  // An import may release the GIL, which a static's initialiser must not.
  static nb::handle ndarray;
  if (!ndarray.is_valid()) {
    ndarray = nb::getattr(nb::module_::import_("cupy"), "ndarray").release();
  }
  const int is_array = PyObject_IsInstance(object.ptr(), ndarray.ptr());
  if (is_array < 0) throw nb::python_error();
  if (is_array == 0) return std::nullopt;

  const nb::object memory = nb::getattr(object, data);
  const auto items = nb::cast<Index>(nb::getattr(object, size));
  const auto home = nb::cast<int>(nb::getattr(memory, device_id));
  if (items > 0 && home != device) {
    throw std::invalid_argument("an array is on GPU " + std::to_string(home) +
                                ", but the current device is " + std::to_string(device));
  }
  void* const address = PyLong_AsVoidPtr(nb::getattr(memory, ptr).ptr());
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  const nb::object type = nb::getattr(object, dtype);
  if (!PyArray_DescrCheck(type.ptr())) return std::nullopt;
  auto* const description = reinterpret_cast<PyArray_Descr*>(type.ptr());
  // CuPy lets the bytes of a new array wrap around, and then allocates far fewer.
  if (items > PTRDIFF_MAX / std::max<Index>(PyDataType_ELSIZE(description), 1)) {
    throw std::invalid_argument("an array of " + std::to_string(items) + " items is too big");
  }
  const nb::object contiguous = nb::getattr(nb::getattr(object, flags), c_contiguous);
  return Array{address,
               items,
               kind_of(description),
               PyDataType_ELSIZE(description),
               PyObject_IsTrue(contiguous.ptr()) == 1,
               true};
}

}  // namespace serrate::detail::python
