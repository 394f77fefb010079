// Calls the catalog's kernels on columns whose types are known only at run time.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include <serrate/catalog/catalog.hpp>
#include <serrate/plans/action.hpp>

namespace serrate::detail::plans {

/// Ends a run. An error of `Error::none` is a function's own.
struct Failure {
  Status status;
};

/// Typed items, which something else keeps alive.
struct Items {
  std::byte* data = nullptr;
  Index size = 0;
  Item item{};

  /// The same memory as unsigned integers of at most 8 bytes, for kernels that only move items.
  [[nodiscard]] Items bits() const;

  /// A mask as the int8 that kernels take.
  [[nodiscard]] Items mask() const { return {data, size, {Type::int8}}; }

  [[nodiscard]] Items part(Index begin, Index count) const {
    return {data + begin * static_cast<Index>(item.bytes()), count, item};
  }
};

/// A scalar or a buffer.
struct Operand {
  catalog::Argument argument;
  Type type = Type::int64;

  Operand(Index number) : argument{.integer = number} {}
  Operand(const Items& items)
      : argument{items.data, items.size * items.item.lanes}, type(items.item.type) {}
  Operand(const catalog::Argument& any) : argument(any) {}
};

/// The kernel of that name. Throws std::logic_error if there is none.
const catalog::Kernel& kernel_named(std::string_view name);

/// Runs the specialisation that takes those buffers. Throws `Failure`, on an engine that defers its
/// errors only from a later `read_index` or `finish`.
void call(EngineBase& engine, const catalog::Kernel& kernel, std::span<const Operand> operands);

inline void call(EngineBase& engine, const catalog::Kernel& kernel,
                 std::initializer_list<Operand> operands) {
  call(engine, kernel, {operands.begin(), operands.size()});
}

/// One offset or position, on the host.
Index read_index(EngineBase& engine, const Items& items, Index i);

/// Throws `Failure` if a call has failed. Waits for the engine.
void finish(EngineBase& engine);

/// Copies items. Offsets and positions that are not negative get `shift` added.
void copy_shifted(EngineBase& engine, const Items& to, const Items& from, Index shift);

}  // namespace serrate::detail::plans
