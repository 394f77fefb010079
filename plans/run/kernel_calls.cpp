#include <serrate/plans/run/kernel_calls.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace serrate::detail::plans {
namespace {

constexpr std::size_t most_parameters = 8;

bool takes(const catalog::Specialisation& specialisation, std::span<const Operand> operands) {
  const auto fits = [](const catalog::Parameter& parameter, const Operand& operand) {
    return parameter.role == catalog::Role::scalar || parameter.type == operand.type;
  };
  return std::ranges::equal(specialisation.parameters, operands, fits);
}

template <class T>
Index read_as(EngineBase& engine, const Items& items, Index i) {
  const auto* const data = reinterpret_cast<const T*>(items.data);
  if (!engine.is_kokkos()) return data[i];
  Index value = 0;
  const auto read = [&] { value = engine.read(In<T>(data, items.size, engine.fault()), i); };
  if (const Status status = engine.call("plans::read", read); !status.ok()) throw Failure{status};
  finish(engine);
  return value;
}

}  // namespace

Items Items::bits() const {
  const std::size_t bytes = item.bytes();
  if (bytes == 1) return {data, size, {Type::uint8}};
  if (bytes == 2) return {data, size, {Type::uint16}};
  if (bytes == 4) return {data, size, {Type::uint32}};
  return {data, size * static_cast<Index>(bytes / 8), {Type::uint64}};
}

const catalog::Kernel& kernel_named(std::string_view name) {
  const catalog::Kernel* const kernel = catalog::find(name);
  if (kernel == nullptr) throw std::logic_error("there is no kernel " + std::string(name));
  return *kernel;
}

void call(EngineBase& engine, const catalog::Kernel& kernel, std::span<const Operand> operands) {
  const auto specialisation = std::ranges::find_if(
      kernel.specialisations, [&](const auto& candidate) { return takes(candidate, operands); });
  if (specialisation == kernel.specialisations.end()) {
    throw std::logic_error(kernel.name + " does not take these types");
  }
  std::array<catalog::Argument, most_parameters> arguments;
  for (std::size_t k = 0; k < operands.size(); ++k) arguments.at(k) = operands[k].argument;
  // Outputs are always new, so the catalog's search for overlaps is left out.
  const auto run = engine.is_kokkos() ? specialisation->on_kokkos : specialisation->on_host;
  const Status status = engine.call(specialisation->cpp_name, [&] {
    run(engine, {arguments.data(), operands.size()});
  });
  if (!status.ok()) throw Failure{status};
}

Index read_index(EngineBase& engine, const Items& items, Index i) {
  if (!is_below(i, items.size)) throw Failure{{Error::out_of_bounds, none, i, "plans::read"}};
  if (items.item.type == Type::int32) return read_as<std::int32_t>(engine, items, i);
  if (items.item.type == Type::uint32) return read_as<std::uint32_t>(engine, items, i);
  return read_as<Index>(engine, items, i);
}

void finish(EngineBase& engine) {
  if (const Status status = engine.wait(); !status.ok()) throw Failure{status};
}

void copy_shifted(EngineBase& engine, const Items& to, const Items& from, Index shift) {
  static const catalog::Kernel& copy = kernel_named("copy_items");
  static const catalog::Kernel& shifted = kernel_named("shift_positions");
  if (shift == 0 && to.item == from.item) {
    call(engine, copy, {to.bits(), from.bits(), from.bits().size});
  } else {
    call(engine, shifted, {to, from, from.size, shift});
  }
}

}  // namespace serrate::detail::plans
