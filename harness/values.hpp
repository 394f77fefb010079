// The arguments of a call, in host memory and with their types known at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/catalog/catalog.hpp>

namespace serrate::detail::harness {

using catalog::Kernel;
using catalog::Role;
using catalog::Specialisation;
using catalog::Type;

/// The number of items of a container, as an `Index`.
template <class Container>
Index count_of(const Container& container) {
  return static_cast<Index>(container.size());
}

constexpr bool is_table(Role role) { return role == Role::table_in || role == Role::table_out; }
constexpr bool is_read(Role role) { return role != Role::out && role != Role::table_out; }
constexpr bool is_written(Role role) { return !is_read(role) || role == Role::in_out; }

/// The range of an integer type, as far as an `Index` holds it.
Index lowest_of(Type type);
Index highest_of(Type type);

/// An array of items of one type. Accessors convert as C++ does, and throw std::out_of_range.
class Buffer {
 public:
  Buffer() = default;

  /// Leaves the items uninitialised, so that a large buffer costs nothing until it is written.
  Buffer(Type type, Index size);
  Buffer(const Buffer& other);
  Buffer(Buffer&& other) noexcept = default;
  Buffer& operator=(const Buffer& other) { return *this = Buffer(other); }
  Buffer& operator=(Buffer&& other) noexcept = default;
  ~Buffer() = default;

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return catalog::size_of(type_) * size_; }
  [[nodiscard]] std::byte* data() { return data_.get(); }
  [[nodiscard]] const std::byte* data() const { return data_.get(); }

  /// For a buffer of integers or bools.
  [[nodiscard]] Index integer(Index i) const;
  [[nodiscard]] double real(Index i) const;
  void set_integer(Index i, Index value);

  /// For a buffer of floating items.
  void set_real(Index i, double value);

  /// Item `i` as a case file spells it, less any quotes.
  [[nodiscard]] std::string text(Index i) const;

  /// Whether every byte of item `i` is `poison`.
  [[nodiscard]] bool holds_poison(Index i, std::uint8_t poison) const;

  /// Drops the items from `size` on.
  void truncate(Index size);

 private:
  [[nodiscard]] std::byte* address(Index i) const;

  Type type_ = Type::int64;
  Index size_ = 0;
  std::unique_ptr<std::byte[]> data_;
};

/// One argument. A scalar is one row of one item, a buffer is one row, and a table has any number.
/// Of an output that has not been computed only the sizes count.
struct Value {
  std::vector<Buffer> rows;

  /// For an output: how far each item of its first row may be from the reference's. See
  /// tolerances.hpp. Items that this does not reach are exact.
  std::vector<double> tolerances;

  /// An output that is not compared.
  bool unchecked = false;

  /// The contract defines the result also where this buffer is too short.
  bool may_be_short = false;

  /// The items that a benchmark counts as moved; `none` for each item once, or twice if in/out.
  Index moved = none;
};

/// A kernel in one specialisation, with a value for each parameter.
struct Call {
  const Kernel* kernel = nullptr;
  const Specialisation* specialisation = nullptr;
  std::vector<Value> values;
};

/// What a call left behind. `outputs` has the rows of each parameter; none unless it is written.
struct Result {
  Status status;
  std::vector<std::vector<Buffer>> outputs;
  std::uint8_t poison = 0;  ///< Each byte of an output's slot that was not written.
};

/// The bytes that the call must read and write.
Index bytes_moved(const Call& call);

/// The bytes of all its buffers.
Index bytes_held(const Call& call);

/// Whether the kernel's specialisations differ in the type of that parameter.
bool type_varies(const Kernel& kernel, std::size_t parameter);

/// The parameters whose types vary among the kernel's specialisations, such as
/// "starts:int32 stops:int32". Empty if there is one specialisation.
std::string describe_types(const Kernel& kernel, const Specialisation& specialisation);

}  // namespace serrate::detail::harness
