#include "arguments.hpp"

#include <cstdint>
#include <stdexcept>

namespace serrate::detail::python {
namespace {

using catalog::Role;
using catalog::Type;

/// Whether awkward may pass such an array for items of `type`: it passes times as int64, complex
/// numbers as pairs, and bools as int8.
bool holds(const Array& array, Type type) {
  const auto bytes = static_cast<Index>(catalog::size_of(type));
  if (array.kind == 'c') return catalog::is_floating(type) && array.item_bytes == 2 * bytes;
  if (array.item_bytes != bytes) return false;
  switch (array.kind) {
    case 'b':
      return type == Type::boolean || type == Type::int8;
    case 'm':
    case 'M':
      return type == Type::int64;
    default:
      return array.kind == catalog::name_of(type).front();  // 'i', 'u' or 'f'
  }
}

std::string text_of(nb::handle object) { return nb::str(object).c_str(); }

}  // namespace

Unpacked::Unpacked(const Space& space, const char* name, const catalog::Kernel& kernel,
                   const catalog::Specialisation& specialisation, const nb::args& objects,
                   Index* count)
    : space_(space), name_(name), kernel_(kernel) {
  arguments_.reserve(specialisation.parameters.size());
  if (count != nullptr) arguments_.push_back({count, 1});
  const std::size_t wanted = specialisation.parameters.size() - arguments_.size();
  if (objects.size() != wanted) {
    const std::string message = std::string(name_) + " takes " + std::to_string(wanted) +
                                " arguments, not " + std::to_string(objects.size());
    throw nb::type_error(message.c_str());
  }
  for (const nb::handle object : objects) {
    const auto [role, type] = specialisation.parameters[arguments_.size()];
    if (role == Role::scalar) {
      arguments_.push_back(scalar(object, type));
    } else if (role == Role::table_in || role == Role::table_out) {
      arguments_.push_back(table(object, type, role == Role::table_out));
    } else {
      const Extent extent = buffer(object, type, role != Role::in);
      arguments_.push_back({extent.data, extent.size});
    }
  }
}

// The conversions, and the exception, are those of ctypes: an integer wraps, and is never made
// from a float.
catalog::Argument Unpacked::scalar(nb::handle object, Type type) {
  if (!PyLong_Check(object.ptr()) && !PyFloat_Check(object.ptr())) {
    if (nb::hasattr(object, "materialize")) object = derive(object, "materialize");
    const std::optional<Array> array = space_.array_of(object);
    if (array && array->size == 1) object = derive(object, "item");
  }
  catalog::Argument argument;
  if (type == Type::boolean) {
    argument.integer = PyObject_IsTrue(object.ptr());
  } else if (catalog::is_floating(type)) {
    argument.real = PyFloat_AsDouble(object.ptr());
  } else {
    argument.integer = static_cast<Index>(PyLong_AsUnsignedLongLongMask(object.ptr()));
  }
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    const std::string message =
        blame("must be a scalar of type " + std::string(catalog::name_of(type)) + ", not " +
              text_of(object.type()));
    const nb::object error = nb::module_::import_("ctypes").attr("ArgumentError");
    PyErr_SetString(error.ptr(), message.c_str());
    throw nb::python_error();
  }
  return argument;
}

Extent Unpacked::buffer(nb::handle object, Type type, bool written) {
  std::optional<Array> array = space_.array_of(object);
  if (!array && nb::hasattr(object, "materialize")) {
    object = derive(object, "materialize");
    array = space_.array_of(object);
  }
  if (!array) {
    const std::string kind = space_.library();
    throw nb::type_error(
        blame("must be a " + kind + " array, not " + text_of(object.type())).c_str());
  }
  if (!holds(*array, type)) {
    const std::string found = text_of(nb::getattr(object, "dtype"));
    throw nb::type_error(
        blame("must hold " + std::string(catalog::name_of(type)) + ", not " + found).c_str());
  }
  if (!array->contiguous) throw std::invalid_argument(blame("must be contiguous"));
  if (written && !array->writable) throw std::invalid_argument(blame("must be writable"));

  const std::size_t bytes = catalog::size_of(type);
  if (array->size > 0 && (reinterpret_cast<std::uintptr_t>(array->data) & (bytes - 1)) != 0) {
    // Arrays that view a file or a message can start anywhere.
    if (written) throw std::invalid_argument(blame("must be aligned"));
    return buffer(derive(object, "copy"), type, written);
  }
  const Index size = array->kind == 'c' ? 2 * array->size : array->size;
  items_ += size;
  return {array->data, size};
}

catalog::Argument Unpacked::table(nb::handle object, Type type, bool written) {
  if (!PyList_Check(object.ptr())) throw nb::type_error(blame("must be a list of arrays").c_str());
  const nb::handle snapshot = derive(object, "copy");
  std::vector<Extent>& rows = tables_.emplace_back();
  for (const nb::handle row : nb::borrow<nb::list>(snapshot)) {
    rows.push_back(buffer(row, type, written));
  }
  return {rows.data(), static_cast<Index>(rows.size())};
}

nb::handle Unpacked::derive(nb::handle object, const char* method) {
  return kept_.emplace_back(object.attr(method)());
}

std::string Unpacked::blame(const std::string& problem) const {
  return std::string(name_) + ": " + kernel_.parameter_names[arguments_.size()] + " " + problem;
}

}  // namespace serrate::detail::python
