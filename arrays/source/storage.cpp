// The buffers of arrays: their sizes, and their way between memories and kinds of number.
#include <new>

#include <serrate/arrays/detail/values.hpp>
#include <serrate/arrays/source/any_number.hpp>
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/encodings.hpp>

namespace serrate::detail::arrays {
namespace {

std::size_t own_bytes(const Node& array) {
  if (array.kind == Kind::record) return 0;
  const Node leaf = is_leaf(array.kind) ? array : array.own_leaf();
  return leaf.size * item_bytes(leaf.kind);
}

/// The array with `copy(buffer, bytes)` for each buffer.
template <class Copy>
Node copy_buffers(const Node& array, const Copy& copy) {
  Node result{array.kind, array.size, nullptr, {}, array.narrow};
  if (array.kind != Kind::record) result.data = copy(array.data.get(), own_bytes(array));
  for (const Node& child : array.children) result.children.push_back(copy_buffers(child, copy));
  return result;
}

}  // namespace

std::size_t item_bytes(Kind kind) {
  return with_number(kind, [](auto zero) { return sizeof zero; });
}

std::size_t bytes_of(const Node& array) {
  std::size_t bytes = own_bytes(array);
  for (const Node& child : array.children) bytes += bytes_of(child);
  return bytes;
}

Node convert(const ArrayCall& call, const Node& numbers, Kind kind) {
  if (numbers.kind == kind) return numbers;
  const auto bytes_in = [&](const Node& leaf) {
    return call.span<std::uint8_t>({Kind::uint8, static_cast<Index>(own_bytes(leaf)), leaf.data});
  };
  Node converted = call.allocate(kind, numbers.size);
  SERRATE_RUN(call, encodings::convert_numbers, bytes_in(converted), number_kind(kind),
              bytes_in(numbers), number_kind(numbers.kind), numbers.size);
  return converted;
}

Node copy_to_host(const ArrayCall& call, const Node& array) {
  if (!call.engine().is_kokkos()) return array;
  return copy_buffers(array, [&](const void* buffer, std::size_t bytes) {
    std::shared_ptr<void> copy(::operator new(bytes), [](void* own) { ::operator delete(own); });
    if (bytes > 0) call.engine().copy_to_host(copy.get(), buffer, bytes);
    return copy;
  });
}

Node transfer(Runtime& from, const Node& array, Runtime& to) {
  from.require_kokkos();
  to.require_kokkos();
  if (from.device == to.device && from.engine->is_kokkos() == to.engine->is_kokkos()) return array;
  if (!to.engine->is_kokkos()) {
    const ArrayCall call(from, "to");
    return copy_buffers(array, [&](const void* buffer, std::size_t bytes) {
      std::shared_ptr<const void> copy = to.pool->take(bytes);
      if (bytes > 0) call.engine().copy_to_host(const_cast<void*>(copy.get()), buffer, bytes);
      return copy;
    });
  }
  const Node on_host = copy_to_host(ArrayCall(from, "to"), array);
  const ArrayCall call(to, "to");
  return copy_buffers(on_host, [&](const void* buffer, std::size_t bytes) {
    return call.upload(Kind::uint8, buffer, static_cast<Index>(bytes)).data;
  });
}

Builder::Builder(const Type& type)
    : kind(type.kind), children(type.children.begin(), type.children.end()) {
  if (kind == Kind::list) bytes.assign(sizeof(Index), '\0');
}

Node Builder::upload(const ArrayCall& call) const {
  Node node{kind, size, call.upload(Kind::uint8, bytes.data(), std::ssize(bytes)).data};
  for (const Builder& child : children) node.children.push_back(child.upload(call));
  return node;
}

}  // namespace serrate::detail::arrays
