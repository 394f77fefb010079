#include <serrate/harness/values.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <stdexcept>

#include <serrate/harness/parallel.hpp>

namespace serrate::detail::harness {
namespace {

template <class Wanted>
Wanted read(Type type, const std::byte* address) {
  return catalog::visit_type(type, [address](auto zero) {
    return static_cast<Wanted>(load(reinterpret_cast<const decltype(zero)*>(address)));
  });
}

template <class Given>
void write(Type type, std::byte* address, Given value) {
  catalog::visit_type(type, [address, value](auto zero) {
    *reinterpret_cast<decltype(zero)*>(address) = static_cast<decltype(zero)>(value);
  });
}

}  // namespace

Index lowest_of(Type type) {
  if (catalog::is_floating(type)) return INT64_MIN;
  return catalog::visit_type(type, [](auto zero) {
    return static_cast<Index>(std::numeric_limits<decltype(zero)>::min());
  });
}

Index highest_of(Type type) {
  if (catalog::is_floating(type) || type == Type::uint64) return INT64_MAX;
  return catalog::visit_type(type, [](auto zero) -> Index {
    if constexpr (std::is_integral_v<decltype(zero)>) {
      return std::numeric_limits<decltype(zero)>::max();
    }
    return 0;
  });
}

Buffer::Buffer(Type type, Index size) : type_(type), size_(size) {
  if (size < 0 || size > Index{1} << 40) {
    throw std::length_error("a buffer cannot have " + std::to_string(size) + " items");
  }
  data_ = std::make_unique_for_overwrite<std::byte[]>(bytes());
  prefer_huge_pages(data(), bytes());
}

Buffer::Buffer(const Buffer& other) : Buffer(other.type_, other.size_) {
  copy_bytes(data(), other.data(), bytes());
}

std::byte* Buffer::address(Index i) const {
  if (!is_below(i, size_)) {
    throw std::out_of_range("no item " + std::to_string(i) + " in a buffer of " +
                            std::to_string(size_));
  }
  return data_.get() + catalog::size_of(type_) * i;
}

Index Buffer::integer(Index i) const { return read<Index>(type_, address(i)); }
double Buffer::real(Index i) const { return read<double>(type_, address(i)); }
void Buffer::set_integer(Index i, Index value) { write(type_, address(i), value); }
void Buffer::set_real(Index i, double value) { write(type_, address(i), value); }

std::string Buffer::text(Index i) const {
  if (type_ == Type::boolean) {
    const auto byte = read<int>(Type::uint8, address(i));
    return byte == 0 ? "false" : byte == 1 ? "true" : "byte " + std::to_string(byte);
  }
  if (type_ == Type::uint64) return std::to_string(read<std::uint64_t>(type_, address(i)));
  if (!catalog::is_floating(type_)) return integer(i) == none ? "none" : std::to_string(integer(i));
  if (std::isnan(real(i))) return "nan";
  std::array<char, 32> digits{};
  char* const first = digits.data();
  return {first,
          std::to_chars(first, first + digits.size(), real(i), std::chars_format::general).ptr};
}

bool Buffer::holds_poison(Index i, std::uint8_t poison) const {
  const std::byte* const item = address(i);
  return std::all_of(item, item + catalog::size_of(type_),
                     [poison](std::byte byte) { return byte == std::byte{poison}; });
}

void Buffer::truncate(Index size) { size_ = clamp(size, 0, size_); }

Index bytes_moved(const Call& call) {
  Index bytes = 0;
  for (std::size_t k = 0; k < call.values.size(); ++k) {
    const auto [role, type] = call.specialisation->parameters[k];
    if (role == Role::scalar) continue;
    Index items = 0;
    for (const Buffer& row : call.values[k].rows) items += row.size();
    if (role == Role::in_out) items *= 2;
    if (call.values[k].moved != none) items = call.values[k].moved;
    bytes += items * static_cast<Index>(catalog::size_of(type));
  }
  return bytes;
}

Index bytes_held(const Call& call) {
  Index bytes = 0;
  for (std::size_t k = 0; k < call.values.size(); ++k) {
    if (call.specialisation->parameters[k].role == Role::scalar) continue;
    for (const Buffer& row : call.values[k].rows) bytes += static_cast<Index>(row.bytes());
  }
  return bytes;
}

bool type_varies(const Kernel& kernel, std::size_t parameter) {
  const Type first = kernel.specialisations.front().parameters[parameter].type;
  return std::any_of(
      kernel.specialisations.begin(), kernel.specialisations.end(),
      [&](const Specialisation& other) { return other.parameters[parameter].type != first; });
}

std::string describe_types(const Kernel& kernel, const Specialisation& specialisation) {
  std::string text;
  for (std::size_t k = 0; k < kernel.parameter_names.size(); ++k) {
    if (!type_varies(kernel, k)) continue;
    text += (text.empty() ? "" : " ") + kernel.parameter_names[k] + ":";
    text += catalog::name_of(specialisation.parameters[k].type);
  }
  return text;
}

}  // namespace serrate::detail::harness
